#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "report/text.hpp"
#include "suite/formats.hpp"

namespace uir {
namespace {

constexpr size_t kPageWidth = 100;
constexpr size_t kMostExplainedCauses = 10;
constexpr size_t kMostListedTests = 5;

/// Tests that failed for one cause, the smallest first.
using Group = std::vector<const TestResult*>;

/// The earliest week's trouble comes first, as later weeks build on it; then the most common.
std::vector<Group> groups_by_cause(const Grading& grading) {
  std::map<std::string, Group> by_cause;
  for (const TestResult& test : grading.tests) {
    if (test.verdict != Verdict::Pass) by_cause[test.cause].push_back(&test);
  }
  std::vector<Group> groups;
  groups.reserve(by_cause.size());
  for (auto& [cause, group] : by_cause) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, {}, [](const Group& group) {
    return std::pair(group.front()->week, -std::ssize(group));
  });
  for (Group& group : groups) std::ranges::stable_sort(group, {}, &TestResult::size);
  return groups;
}

std::string command_line(std::string_view label, const std::string& command, bool colour) {
  if (command.empty()) return "";
  return fmt::format("    {} {}\n", paint(label, Ink::Faint, colour), printable(command));
}

std::string explained(const TestResult& test, bool colour) {
  std::string text = fmt::format("  {}\n    ", paint(test.name, Ink::Bold, colour));
  for (const char c : test.explanation(colour)) text += c == '\n' ? "\n    " : std::string(1, c);
  text.resize(text.size() - 4);
  return text + command_line("rerun: ", test.rerun, colour) +
         command_line("shrink:", test.reduce, colour);
}

std::string heading(const Group& group, bool colour) {
  const TestResult& first = *group.front();
  return fmt::format(
      "{} {} ({})\n",
      paint(first.verdict == Verdict::Fail ? "FAIL" : "ERROR", ink_of(first.verdict), colour),
      paint(first.cause, Ink::Bold, colour), counted(group.size(), "test"));
}

std::string failures_text(const Grading& grading, const FormatOptions& options) {
  const std::vector<Group> groups = groups_by_cause(grading);
  const bool everything = options.verbose || grading.tests.size() - grading.count(Verdict::Pass) <=
                                                 kMostExplainedCauses;
  std::string text;
  for (size_t g = 0; g < groups.size(); ++g) {
    const Group& group = groups[g];
    const size_t in_full = everything ? group.size() : g < kMostExplainedCauses ? 1 : 0;
    const size_t shown = std::min(group.size(), in_full == 0 ? 1 : in_full + kMostListedTests);
    text += heading(group, options.colour);
    for (size_t k = 0; k < shown; ++k) {
      text += k < in_full ? explained(*group[k], options.colour) : "  " + group[k]->name + '\n';
    }
    if (in_full > 0 && shown < group.size())
      text += fmt::format("  and {} more\n", group.size() - shown);
    if (in_full > 0 || g + 1 == groups.size()) text += '\n';
  }
  if (!everything) text += "To see one explained, add -k NAME; for all of them, --verbose.\n\n";
  return text;
}

struct Tally {
  size_t passed = 0;
  size_t total = 0;

  void add(const TestResult& test) { passed += test.verdict == Verdict::Pass ? 1 : 0, ++total; }
  std::string text() const { return fmt::format("{}/{}", passed, total); }
  Ink ink() const { return passed == total ? Ink::Green : Ink::Red; }
};

std::string weeks_text(const Grading& grading, bool colour) {
  struct Week {
    Tally all;
    std::map<std::string, Tally> topics;
  };
  std::map<std::optional<int>, Week> weeks;
  for (const TestResult& test : grading.tests) {
    weeks[test.week].all.add(test);
    if (!test.topic.empty()) weeks[test.week].topics[test.topic].add(test);
  }
  constexpr size_t kMargin = 17;
  std::string text;
  for (const auto& [number, week] : weeks) {
    text += fmt::format("{:<8}", number ? fmt::format("week {}", *number) : "tests");
    text += paint(fmt::format("{:>9}", week.all.text()), week.all.ink(), colour);
    size_t column = kMargin;
    for (const auto& [topic, tally] : week.topics) {
      const std::string cell = fmt::format("  {} {}", topic, tally.text());
      if (column > kMargin && column + cell.size() > kPageWidth) {
        text += '\n' + std::string(kMargin, ' ');
        column = kMargin;
      }
      text += paint(cell, tally.passed == tally.total ? Ink::Faint : Ink::Red, colour);
      column += cell.size();
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string format_text(const Grading& grading, const FormatOptions& options) {
  if (!grading.error.empty()) return indented("error: " + grading.error, 0);
  std::string text = failures_text(grading, options) + weeks_text(grading, options.colour) + '\n';
  for (const std::string& notice : grading.notices) text += indented("note: " + notice, 0);
  // Rounded down, so that only a perfect score shows as 100%.
  const double percent = std::floor(grading.score() * 1000 + 1e-9) / 10;
  const size_t cached = std::ranges::count(grading.tests, true, &TestResult::cached);
  return text + fmt::format("{}; score {:g}% ({} rules, {:.1f} s{})\n",
                            paint(grading.summary(), ink_of(grading.verdict()), options.colour),
                            percent, name_of(grading.policy.rules), grading.seconds,
                            cached == 0 ? "" : fmt::format(", {} from the cache", cached));
}

}  // namespace uir
