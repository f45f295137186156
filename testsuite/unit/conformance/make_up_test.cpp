#include <gtest/gtest.h>

#include <map>
#include <set>

#include "suite/folder.hpp"
#include "suite/lint.hpp"
#include "support/workspace.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

const std::vector<uir::Test>& written_tests() {
  static const auto tests =
      load_suite(test::source_folder() / "testsuite/conformance", {.as_written = true});
  return tests;
}

TEST(SuiteMakeUp, EveryHeaderAgreesWithTheOracle) {
  for (const uir::Test& test : written_tests()) {
    for (const Remark& remark : lint(test)) {
      ADD_FAILURE() << test.name << ": " << remark.message << "\n" << remark.detail;
    }
  }
}

TEST(SuiteMakeUp, EveryRuleRejectsSomeProgram) {
  // These three reject nothing.
  std::set<std::string> covered{std::string(code_of(Rule::AssertFailed)),
                                std::string(code_of(Rule::AccumulatorPinned)),
                                std::string(code_of(Rule::LoopUnobserved))};
  for (const uir::Test& test : written_tests()) {
    const Header header = test.header();
    covered.insert(header.rule);
    if (header.expect == Expectation::Invalid) {
      EXPECT_NE(header.rule, "") << test.name;
    }
  }
  for (const std::string_view code : kRuleCodes) {
    EXPECT_TRUE(covered.contains(std::string(code))) << code;
  }
}

TEST(SuiteMakeUp, NoSingleAnswerPassesHalfOfAWeek) {
  std::map<int, int> sizes;
  std::map<int, std::map<Expectation, int>> outcomes;
  for (const uir::Test& test : written_tests()) {
    const Header header = test.header();
    const int week = test.week.value_or(0);
    ++sizes[week];
    if (header.kind == TestKind::Run) ++outcomes[week][header.expect.value_or(Expectation::Pass)];
  }
  EXPECT_EQ(sizes.size(), 10U);
  for (const auto& [week, size] : sizes) {
    for (const auto outcome : {Expectation::Pass, Expectation::AssertFail, Expectation::Invalid}) {
      EXPECT_GT(outcomes[week][outcome], 0) << "week " << week << ", " << name_of(outcome);
      EXPECT_LT(2 * outcomes[week][outcome], size) << "week " << week << ", " << name_of(outcome);
    }
  }
}

}  // namespace
}  // namespace uir
