#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "official/test_file.hpp"
#include "syntax/rule.hpp"

namespace uir::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array kCompileSubcommands{
    Command{"render", "", render},
    Command{"render-cuda", "", render_cuda},
    Command{"simplify", "", simplify},
};

TestFileResult judge_saved_file(const std::string& file, std::optional<int> week,
                                const ProgramOptions& options) {
  std::string bytes;
  try {
    bytes = read_file(file, options.limits);
  } catch (const LimitExceeded&) {
    throw;
  } catch (const Undecided& unreadable) {
    // The course's contract calls a file that cannot be read a rejected one.
    return {TestVerdict::Rejected, {diagnose(Rule::TestEncoding, {}, unreadable.what())}};
  }
  return judge_test_file(file, bytes, week, options.for_file(file));
}

}  // namespace

int compile(CommandLine& line) {
  std::vector<std::string> words;
  std::optional<int> week;
  line.required("FILE", words,
                "Test files; or render, render-cuda or simplify, and then a program");
  line.option("--week", week, "Week 1 has budgets and a smaller language (default: $UIR_WEEK)");
  ProgramOptions options(line);
  line.parse();
  // `grade` sets it, since the course's contract has no argument for the week.
  if (const char* set = std::getenv("UIR_WEEK"); !week && set != nullptr && set == "1"sv) week = 1;
  if (options.dialect == "draft")
    throw Undecided("`compile` is for the official dialect; use `run`");

  if (std::ranges::count(kCompileSubcommands, words.front(), &Command::name) != 0) {
    words.emplace_back("--dialect=official");
    for (const auto& [limit, option, counts] : kLimitOptions) {
      words.push_back(fmt::format("{}={}", option, options.limits.*limit));
    }
    return CommandLine("uir-oracle compile", "", words).dispatch(kCompileSubcommands);
  }

  int exit = kExitPass;
  for (const std::string& file : words) {
    try {
      const auto [verdict, diagnostics] = judge_saved_file(file, week, options);
      print_diagnostics(diagnostics, file);
      fmt::print("{} {}\n", name_of(verdict), file);
    } catch (const Undecided& undecided) {
      fmt::print(stderr, "error: {}: {}\n", file, undecided.what());
      exit = kExitError;
    }
  }
  return exit;
}

}  // namespace uir::cli
