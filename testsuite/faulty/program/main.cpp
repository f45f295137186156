#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/undecided.hpp"
#include "faulty/compiler.hpp"

namespace uir::faulty {
namespace {

constexpr std::string_view kUsage = R"(usage: uir-faulty BUG run|simplify|render|render-cuda FILE
       uir-faulty BUG FILE    as the official dialect's ./compile, for the week in $UIR_WEEK
       uir-faulty --list      each bug's name, subcommand, week, dialect and witness
The bug `none` is a correct compiler.)";

int list_bugs() {
  for (const Bug& bug : all_bugs()) {
    fmt::print("{} {} {} {} {}\n", bug.name, bug.subcommand, bug.week(), name_of(bug.dialect()),
               bug.witness);
  }
  return 0;
}

Bug bug_named(std::string_view name) {
  std::vector<Bug> bugs = all_bugs();
  const auto found = std::ranges::find(bugs, name, &Bug::name);
  if (found != bugs.end()) return std::move(*found);
  if (name != "none") throw Undecided("there is no bug `{}`; try --list", name);
  return {.name = "none"};
}

int run_command(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == "--list") return list_bugs();
  if (words.size() != 2 && words.size() != 3) throw Undecided("{}", kUsage);
  const Bug bug = bug_named(words[0]);
  Request request{words.size() == 3 ? words[1] : "", words.back(), bug.dialect()};
  const char* week = std::getenv("UIR_WEEK");
  if (week != nullptr && *week != 0) request.week = std::stoi(week);
  const bool acts = bug.subcommand == (words.size() == 3 ? request.subcommand : "run");
  const Answer answer = compile(request, acts ? bug.mistake : Mistake{});
  fmt::print("{}", answer.out);
  fmt::print(stderr, "{}", answer.err);
  return answer.exit;
}

}  // namespace
}  // namespace uir::faulty

int main(int argc, char** argv) {
  try {
    return uir::faulty::run_command({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
    return 3;
  }
}
