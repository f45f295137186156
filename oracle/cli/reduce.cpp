#include "fuzz/reduce.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/judging_options.hpp"
#include "cli/program_options.hpp"
#include "download/download.hpp"
#include "fuzz/summary.hpp"
#include "suite/folder.hpp"
#include "suite/saving.hpp"

namespace uir::cli {
namespace {

/// As `grade` would see it, so that it fails here as it did there.
Test test_to_reduce(const std::string& file, const ProgramOptions& programs) {
  if (file == "-") {
    Test test{.name = "stdin", .text = read_file(file, programs.limits), .roomy = true};
    test.dialect = programs.for_file(file).dialect_of(Source(file, test.text));
    return test;
  }
  if (!std::filesystem::is_regular_file(file)) read_file(file);  // Throws the reason.
  Selection selection{.dialect = dialect_named(programs.dialect), .limits = programs.limits};
  std::vector<Test> tests = load_suite(file, selection);
  selection.as_written = true;
  Test test = tests.empty() ? load_suite(file, selection).at(0) : tests[0];
  // `grade` keeps a test that it has derived in a folder of its own, below that of its week.
  for (const std::filesystem::path& folder : std::filesystem::path(file).parent_path()) {
    if (!test.week) test.week = week_named(folder.string());
  }
  return test;
}

}  // namespace

int reduce_command(CommandLine& line) {
  fuzz::ReduceOptions options;
  std::string compiler;
  std::string file;
  std::string output;
  std::optional<int> week;
  bool json = false;
  line.required("--compiler", compiler, "Its command, called as `CMD SUBCOMMAND FILE`");
  line.required("FILE", file, "A program that it gets wrong");
  line.option("--week", week, "The test's week (default: that of its folder)");
  line.option("--seconds", options.seconds,
              "Settle for the smallest so far after this (default 120)");
  line.option("-o,--output", output, "Write the program to this file");
  line.flag("--json", json, "Print the program and its failure as JSON");
  const PolicyOptions policy(line);
  const ProgramOptions programs(line);
  line.parse();
  if (!(options.seconds > 0)) throw Undecided("--seconds must be above 0");
  options.judging = {policy.policy(), programs.limits, cached_downloader(programs.limits)};
  options.judging.policy.no_sandbox = true;
  Test test = test_to_reduce(file, programs);
  if (week) test.week = week;

  unwind_on_interrupt();
  const fuzz::Reduced reduced = fuzz::reduce(test, command_compiler(compiler), options);
  const bool fails = reduced.status == fuzz::Reduced::Status::Fails;
  if (json) fmt::print("{}", fuzz::reduction_json(reduced));
  if (!fails) throw Undecided("{}", reduced.message);
  if (!output.empty()) {
    replace_file(output, reduced.test.text);
    for (const auto& [url, bytes] : reduced.test.files) {
      const auto path = std::filesystem::path(output).parent_path() / url;
      if (!std::filesystem::exists(path)) replace_file(path, bytes);
    }
  }
  if (json) return kExitPass;
  if (output.empty()) fmt::print("{}", reduced.test.text);
  std::fflush(stdout);
  fmt::print(stderr, "\n{}{}\n", reduced.result.explanation(use_colour(STDERR_FILENO)),
             reduced.message);
  return kExitPass;
}

}  // namespace uir::cli
