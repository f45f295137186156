#include "suite/lint.hpp"

#include <unistd.h>

#include <array>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "download/download.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "suite/folder.hpp"
#include "suite/parallel.hpp"

namespace uir::cli {
namespace {

constexpr std::array kRemarkLabels{"fault", "warning", "error"};

void print_remark(const std::string& place, const Remark& remark, bool json) {
  const char* label = kRemarkLabels[static_cast<size_t>(remark.weight)];
  if (json) {
    fmt::print("{}\n",
               json_line({{"name", place}, {"weight", label}, {"message", remark.message}}));
    return;
  }
  const Ink ink = remark.weight == Remark::Weight::Fault ? Ink::Red : Ink::Yellow;
  fmt::print("{}: {}: {}\n{}", printable(place), paint(label, ink, use_colour(STDOUT_FILENO)),
             printable(remark.message), indented(remark.detail, 2));
}

}  // namespace

int lint(CommandLine& line) {
  std::string place;
  bool json = false;
  line.required("DIR", place, "A folder of tests, or one test");
  line.flag("--json", json, "Print each remark as one line of JSON");
  const ProgramOptions programs(line);
  line.parse();

  const std::vector<Test> tests = load_suite(
      place,
      {.dialect = dialect_named(programs.dialect), .limits = programs.limits, .as_written = true});
  if (tests.empty()) throw Undecided("there is no .uir file under {}", place);
  const JudgeOptions options{.limits = programs.limits,
                             .download = cached_downloader(programs.limits)};
  std::vector<std::vector<Remark>> remarks(tests.size());
  for_each_in_parallel(tests.size(), 0, [&](size_t k) {
    remarks[k] = uir::lint(tests[k], options);
    return true;
  });
  if (std::filesystem::is_directory(place)) remarks.push_back(lint_weeks(tests));

  std::array<size_t, kRemarkLabels.size()> counts{};
  for (size_t k = 0; k < remarks.size(); ++k) {
    for (const Remark& remark : remarks[k]) {
      print_remark(k < tests.size() ? tests[k].name + ".uir" : place, remark, json);
      ++counts[static_cast<size_t>(remark.weight)];
    }
  }
  const auto [faults, warnings, errors] = counts;
  fmt::print(json ? stderr : stdout, "{}: {}, {}, {}\n", counted(tests.size(), "test"),
             counted(faults, "fault"), counted(warnings, "warning"), counted(errors, "error"));
  if (faults > 0) return kExitFail;
  return errors > 0 ? kExitError : kExitPass;
}

}  // namespace uir::cli
