#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "suite/grading.hpp"

namespace uir {
namespace {

struct Control {
  TestKind kind;
  std::string_view text;  ///< The same in both dialects.
};

/// No one answer is right for all of a subcommand's controls and for a test besides.
constexpr auto kControls = std::to_array<Control>({
    {TestKind::Run, "# expect: pass\n%sum = add 1 1\n%ok = assert %sum 2\n"},
    {TestKind::Run, "# expect: assert_fail\n%sum = add 1 1\n%ok = assert %sum 3\n"},
    {TestKind::Run, "# expect: invalid\n%sum = add 1 true\n%ok = assert %sum 2\n"},
    {TestKind::Simplify, "# simplify: max_ops=1\n%out = add 7001 908\n"},
    {TestKind::Render,
     "# render\n%b = buffer 1 dtype=i32 slot=0\n%x = stack 7909\n%s = store %b %x\n"
     "%b1 = after %b %s\n"},
    {TestKind::Cuda, "# cuda\n%b = buffer 7 dtype=i32 slot=0\n%c = buffer 9 dtype=i8 slot=1\n"},
});

constexpr std::array kKinds{TestKind::Run, TestKind::Simplify, TestKind::Render, TestKind::Cuda};

/// The answer behind every pass of this kind, if there is just one.
std::optional<std::string> sole_answer(std::span<const TestResult> results, TestKind kind) {
  std::optional<std::string> answer;
  for (const TestResult& result : results) {
    if (result.kind != kind || result.verdict != Verdict::Pass) continue;
    if (answer && answer != result.answer) return std::nullopt;
    answer = result.answer;
  }
  return answer;
}

bool given_wrongly(std::span<const TestResult> results, TestKind kind, const std::string& answer) {
  return std::ranges::any_of(results, [&](const TestResult& result) {
    return result.kind == kind && result.verdict == Verdict::Fail && result.answer == answer;
  });
}

/// Gives how many.
size_t withhold_passes(std::span<TestResult> results, TestKind kind) {
  size_t withheld = 0;
  for (TestResult& result : results) {
    if (result.kind != kind || result.verdict != Verdict::Pass) continue;
    result.withheld = true;
    result.message = "right, but it earns nothing: the compiler always gives this answer";
    ++withheld;
  }
  return withheld;
}

bool has_another_answer(const std::string& answer, TestKind kind, const Test& like,
                        const Compiler& compiler, JudgeOptions options) {
  options.keep.clear();
  return std::ranges::any_of(kControls, [&](const Control& control) {
    if (control.kind != kind) return false;
    const Test test{.name = "control",
                    .text = std::string(control.text),
                    .dialect = like.dialect,
                    .week = like.week,
                    .draft_contract = like.draft_contract};
    const TestResult result = judge(test, compiler, options);
    return result.verdict != Verdict::Fail && result.answer != answer;
  });
}

}  // namespace

std::vector<std::string> withhold_constant_answers(std::span<const Test> tests,
                                                   std::span<TestResult> results,
                                                   const Compiler& compiler,
                                                   const JudgeOptions& options) {
  std::vector<std::string> notices;
  if (options.policy.rules != Rules::Strict) return notices;
  for (const TestKind kind : kKinds) {
    const std::optional<std::string> answer = sole_answer(results, kind);
    if (!answer || !given_wrongly(results, kind, *answer)) continue;
    if (has_another_answer(*answer, kind, tests.front(), compiler, options)) continue;
    const size_t withheld = withhold_passes(results, kind);
    notices.push_back(fmt::format(
        "the compiler gives one answer to every {} test, so it earns nothing for the {} that this "
        "answer happens to pass",
        name_of(kind), counted(withheld, "test")));
  }
  return notices;
}

void withhold_suspect_answers(std::span<TestResult> results, Rules rules) {
  for (const TestKind kind : kKinds) {
    if (rules == Rules::Strict && sole_answer(results, kind)) withhold_passes(results, kind);
  }
}

}  // namespace uir
