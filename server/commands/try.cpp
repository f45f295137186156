#include "base/files.hpp"
#include "commands/commands.hpp"
#include "commands/options.hpp"
#include "course/blobs.hpp"
#include "course/freeze.hpp"
#include "course/ledger.hpp"
#include "jobs/archive.hpp"
#include "jobs/run_job.hpp"
#include "store/database.hpp"
#include "suite/formats.hpp"

namespace uir::server {
namespace {

/// An assignment that nobody has submitted to, and its suite's blob.
struct Trial {
  Ledger ledger;
  std::string suite;
};

Trial trial_of(const AssignmentFile& file) {
  Frozen frozen = freeze(file.tests);
  std::string suite = frozen.suite.encode();
  return {{{.suite = sha256(suite), .terms = file.terms}, std::move(frozen.entries)},
          std::move(suite)};
}

Trial trial_of(const std::string& assignment, const DatabaseOption& database) {
  if (assignment.ends_with(".toml")) return trial_of(read_assignment_file(assignment));
  return store::Database(database.existing_path()).read([&](Sql& sql) {
    Ledger ledger{assignment_named(sql, assignment), tests_of(sql, assignment)};
    std::string suite = load_blob(sql, ledger.assignment.suite);
    return Trial{std::move(ledger), std::move(suite)};
  });
}

int run_trial(const std::string& path, const Trial& trial, const Host& host, bool json) {
  const std::string archive = read_file(path);
  if (archive.size() > kMaxArchiveBytes) {
    throw Undecided("{} is over the {} MiB that the server takes", path, kMaxArchiveBytes >> 20);
  }
  const Assignment& assignment = trial.ledger.assignment;
  const Job job{.archive = path, .suite = assignment.suite, .limits = assignment.terms.limits};
  const BlobSource blobs = [&](auto& name) { return name == job.suite ? trial.suite : archive; };
  std::atomic<int> done = 0;
  const Instant start = now();
  const JobResult result = run_job(job, blobs, host, done);
  const Mark mark = trial.ledger.mark({}, {.outcomes = result.outcomes});

  const auto suite = frozen_suite(job.suite, blobs);
  const Grading grading{.compiler = path,
                        .dialect = suite->dialect,
                        .policy = {.rules = suite->rules},
                        .tests = Json(result.tests),
                        .seconds = static_cast<double>(now() - start) / kSecond};
  if (json) {
    fmt::print("{}\n", json_line({{"verdict", name_of(*mark.verdict)},
                                  {"score", or_null(mark.score)},
                                  {"points", assignment.terms.points},
                                  {"build", {{"ok", result.built}, {"log", result.build_log}}},
                                  {"tests", result.tests}}));
  } else {
    fmt::print(stderr, "{}", result.build_log);
    fmt::print("{}", result.built ? format_text(grading, {}) : result.message + "\n");
    if (mark.score) fmt::print("score: {} of {}\n", *mark.score, assignment.terms.points);
  }
  return exit_code(*mark.verdict);
}

}  // namespace

int try_command(CommandLine& line) {
  std::string archive;
  std::optional<std::string> assignment;
  std::optional<std::string> suite;
  std::string dialect;
  std::string rules;
  TestChoice choice;
  bool json = false;
  line.required("ARCHIVE", archive, "A zip or a tarball");
  line.option("--assignment", assignment, "Its name in the database, or its .toml file");
  line.option("--suite", suite, "Without an assignment: a folder of tests (default: ours)");
  line.option("--week", choice.weeks, "Only this week, or these, such as 1-5");
  line.option("-k", choice.only, "Only tests with this in their name");
  line.choice("--dialect", dialect, {"draft", "official"}, "The tests' dialect (default draft)");
  line.choice("--rules", rules, {"strict", "course"}, "The rules for C (default strict)");
  line.flag("--json", json, "Print one JSON object");
  const DatabaseOption database(line);
  const HostOptions host(line);
  line.parse();
  if (assignment && (suite || choice.weeks || !(dialect + rules).empty() || !choice.only.empty())) {
    throw Undecided("an assignment has its own tests, dialect and rules");
  }
  choice.suite = suite;
  choice.dialect = dialect_named(dialect).value_or(choice.dialect);
  choice.rules = rules_named(rules).value_or(choice.rules);
  const Trial trial =
      assignment ? trial_of(*assignment, database) : trial_of(AssignmentFile{.tests = choice});
  return run_trial(archive, trial, host.host(database), json);
}

}  // namespace uir::server
