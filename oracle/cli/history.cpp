#include <unistd.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/judging_options.hpp"
#include "cli/program_options.hpp"
#include "report/excerpts.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "store/results.hpp"
#include "suite/formats.hpp"

namespace uir::cli {
namespace {

void print_entries(const std::vector<store::Entry>& entries, bool json) {
  if (entries.empty()) fmt::print(stderr, "no results\n");
  for (const store::Entry& entry : entries) {
    if (json) {
      fmt::print("{}\n", json_line(entry));
      continue;
    }
    const std::string verdict = fmt::format("{:<7}", name_of(entry.verdict));
    fmt::print("{:>5}  {}  {}  {} {}: {}\n", entry.id, entry.created_at,
               paint(verdict, ink_of(entry.verdict), use_colour(STDOUT_FILENO)), entry.command,
               clipped(entry.name, 60), clipped(entry.summary, 100));
  }
}

void print_result(const store::Result& result, const std::string& part, bool json) {
  if (part != "report") {
    fmt::print("{}", part == "c" ? result.subject.c : result.subject.program);
  } else if (json) {
    fmt::print("{}\n", json_line(result.report));
  } else if (result.entry.command == "grade") {
    fmt::print("{}", format_text(result.report, {.colour = use_colour(STDOUT_FILENO)}));
  } else {
    print_report(result.report, result.entry.name);
  }
}

}  // namespace

int history(CommandLine& line) {
  std::optional<uint64_t> id;
  std::string path;
  std::string part = "report";
  std::string verdict;
  uint64_t limit = 20;
  bool json = false;
  store::Query query;
  line.option("ID", id, "One result to show in full; otherwise the latest are listed");
  line.choice("--show", part, {"report", "program", "c"}, "What to print of that result");
  line.option("-n,--limit", limit, "How many to list (default 20)");
  line.option("-k", query.name_part, "Only files and compilers whose name contains this");
  line.choice("--verdict", verdict, {"pass", "fail", "invalid", "error"}, "Only this verdict");
  line.flag("--json", json, "Print each as one line of JSON");
  line.option("--db", path, "The database of results (default: under XDG_DATA_HOME)");
  line.parse();
  query.verdict = verdict_named(verdict);
  query.limit = static_cast<int64_t>(limit);

  const std::filesystem::path file = path.empty() ? store::default_path().string() : path;
  if (!std::filesystem::exists(file)) {
    if (id || !path.empty()) throw Undecided("there is no database at {}", file.string());
    print_entries({}, json);
    return kExitPass;
  }
  store::Database database(file);
  if (!id) {
    print_entries(store::list(database, query), json);
  } else if (const std::optional<store::Result> result = store::find(database, *id)) {
    print_result(*result, part, json);
  } else {
    throw Undecided("there is no result {}", *id);
  }
  return kExitPass;
}

}  // namespace uir::cli
