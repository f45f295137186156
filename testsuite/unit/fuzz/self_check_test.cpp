#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "convert/convert.hpp"
#include "eval/eval.hpp"
#include "fuzz/summary.hpp"
#include "suite/ruling.hpp"
#include "support/workspace.hpp"
#include "syntax/statement.hpp"

namespace uir::fuzz {
namespace {

/// The fuzzer, turned on ourselves.
class SelfCheck : public testing::TestWithParam<Dialect> {
 protected:
  static void expect_no_finding(TestKind kind, uint64_t count) {
    const std::string oracle = shell_word((test::program_folder() / "uir-oracle").string());
    Campaign campaign{.syllabus = {kLastWeek, GetParam(), {kind}}, .seed = 1, .count = count};
    campaign.reducing.judging.policy.no_sandbox = true;
    const Tally tally = campaign.run(
        command_compiler(oracle + (GetParam() == Dialect::Official ? " compile" : "")));
    EXPECT_EQ(tally.coverage.tests, count);
    EXPECT_EQ(tally.failed + tally.undecided, 0) << summary_text(campaign, tally, false);
  }

  static std::vector<Program> valid_programs(uint64_t count) {
    std::vector<Program> programs;
    for (uint64_t seed = 0; programs.size() < count; ++seed) {
      const uir::Test test = generate_test(
          {kLastWeek, GetParam(), {seed % 2 == 0 ? TestKind::Run : TestKind::Render}}, seed);
      if (test.header().rule.empty() && test.files.empty()) programs.push_back(load_test(test, {}));
    }
    return programs;
  }

  static void expect_same_meaning(const Program& original, const Program& rewritten) {
    SCOPED_TRACE(original.source.text());
    const BuffersResult expected = final_buffers(original);
    if (!expected.error) {
      EXPECT_TRUE(final_buffers(rewritten).buffers == expected.buffers);
    }
    EXPECT_EQ(run_asserts(rewritten).name, run_asserts(original).name);
  }
};

TEST_P(SelfCheck, OurCAgreesWithTheEvaluator) { expect_no_finding(TestKind::Render, 25); }
TEST_P(SelfCheck, OurCudaAgreesWithTheEvaluator) { expect_no_finding(TestKind::Cuda, 3); }
TEST_P(SelfCheck, SimplifyKeepsMeaning) { expect_no_finding(TestKind::Simplify, 150); }

TEST_P(SelfCheck, PrintingAndReadingRoundTrip) {
  for (const Program& program : valid_programs(80)) {
    const Source printed("printed", print(read_listing(program.source, GetParam())));
    EXPECT_EQ(print(read_listing(printed, GetParam())), printed.text());
    expect_same_meaning(program, load_program(printed, {GetParam()}));
  }
}

TEST_P(SelfCheck, ConvertKeepsMeaning) {
  const Dialect other = GetParam() == Dialect::Draft ? Dialect::Official : Dialect::Draft;
  size_t converted = 0;
  for (const Program& program : valid_programs(150)) {
    try {
      expect_same_meaning(program, load_program({"converted", convert(program, other)}, {other}));
      ++converted;
    } catch (const Unconvertible& refusal) {
      // A device loop, an idle effect and a run-time error have no counterpart. All else does.
      EXPECT_THAT(refusal.what(),
                  testing::ContainsRegex("dialect, device|it would run|run-time errors"))
          << program.source.text();
    }
  }
  EXPECT_GT(converted, 100);
}

INSTANTIATE_TEST_SUITE_P(Dialects, SelfCheck, testing::Values(Dialect::Draft, Dialect::Official),
                         [](const auto& info) { return std::string(name_of(info.param)); });

}  // namespace
}  // namespace uir::fuzz
