#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/judging_options.hpp"
#include "cli/program_options.hpp"
#include "download/download.hpp"
#include "store/results.hpp"
#include "suite/formats.hpp"
#include "suite/saving.hpp"
#include "suite/session.hpp"

namespace uir::cli {
namespace {

void record_grading(Recorder& recorder, Grading grading) {
  recorder.record([&](store::Database& database) {
    // The rows of a thousand passes would outweigh all else in the database.
    for (TestResult& test : grading.tests) {
      if (test.verdict == Verdict::Pass) test.checks.clear(), test.answer.clear();
    }
    store::record_grading(database,
                          {.command = "grade",
                           .name = grading.compiler,
                           .verdict = grading.verdict(),
                           .summary = grading.summary(),
                           .dialect = grading.dialect,
                           .rules = grading.policy.rules},
                          grading, grading.seconds * 1000);
  });
}

}  // namespace

int grade(CommandLine& line) {
  Session session;
  FormatOptions style;
  std::string format_name = "text";
  std::string output;
  bool json = false;
  std::vector<std::string> format_names;
  for (const Format& format : kFormats) format_names.emplace_back(format.name);
  line.required("--compiler", session.compiler, "Its command, called as `CMD SUBCOMMAND FILE`");
  line.option("--suite", session.suite,
              "A folder of tests, or one test (default: the installed suite)");
  line.option("--week", session.weeks, "Only this week, or a span such as 1-5");
  line.option("-k", session.name_parts, "Only tests whose name contains this; may be repeated");
  line.flag("--failed", session.only_failed, "Only tests that did not pass last time");
  line.flag("--fail-fast", session.fail_fast, "Stop at the first failure");
  line.option("--keep", session.keep,
              "Leave each test, and what the compiler printed, in this folder");
  line.option("-j,--jobs", session.jobs, "Tests at once (default: one for each processor)");
  line.flag("--no-cache", session.no_cache, "Judge again what was judged before");
  line.choice("--format", format_name, format_names, "How to print the result (default text)");
  line.flag("--json", json, "The same as --format json");
  line.flag("-v,--verbose", style.verbose, "Explain every failure");
  line.option("-o,--output", output,
              "Write the result to this file, and keep it valid while grading");
  line.option("--points", style.points, "What a perfect score is worth (default: 1 for each test)");
  line.option("--problem", style.problem, "The problem's name in Autolab (default Correctness)");
  line.option("--hide", session.hidden_parts,
              "Show only the verdict of tests whose name contains this");
  const PolicyOptions policy(line);
  Recorder recorder(line);
  const ProgramOptions programs(line);
  line.parse();
  if (style.points && !(style.points >= 0 && style.points <= 1e9)) {
    throw Undecided("--points must be from 0 to a billion");
  }
  session.policy = policy.policy();
  session.dialect = dialect_named(programs.dialect);
  session.limits = programs.limits;
  session.download = cached_downloader(programs.limits);
  style.colour = output.empty() && use_colour(STDOUT_FILENO);
  const Format& format = *std::ranges::find(kFormats, json ? "json" : format_name, &Format::name);
  const auto save = [&](const Grading& grading) {
    replace_file(output, format.write(grading, style));
  };
  if (!output.empty() && is_replaceable(output)) session.on_progress = save;

  unwind_on_interrupt();
  const Grading grading = session.grade();
  if (grading.error.empty()) record_grading(recorder, grading);
  if (!grading.error.empty()) fmt::print(stderr, "error: {}\n", grading.error);
  if (!output.empty()) {
    save(grading);
  } else if (grading.error.empty() || format.name != "text") {
    fmt::print("{}", format.write(grading, style));
  }
  // Autolab runs us under make, whose complaint would become the last line.
  return format.name == "autolab" ? kExitPass : exit_code(grading.verdict());
}

}  // namespace uir::cli
