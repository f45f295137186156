#include <gtest/gtest.h>

#include "suite/folder.hpp"
#include "suite/grading.hpp"
#include "support/workspace.hpp"

namespace uir {
namespace {

void expect_full_marks(Dialect dialect, const std::string& arguments) {
  const auto tests =
      load_suite(test::source_folder() / "testsuite/conformance", {.dialect = dialect});
  ASSERT_GE(tests.size(), 600U);
  const std::string oracle = shell_word((test::program_folder() / "uir-oracle").string());
  const Grading grading = grade_tests(tests, command_compiler(oracle + arguments),
                                      {.judging = {.policy = {.no_sandbox = true}}});
  ASSERT_EQ(grading.tests.size(), tests.size()) << grading.error;
  for (const TestResult& result : grading.tests) {
    // Speed is checked last, so the bits were right. The time depends on what else is running.
    if (result.cause == "speed") continue;
    EXPECT_TRUE(result.earns()) << result.name << ": " << result.explanation();
  }
}

TEST(SelfGrading, PassesTheDraftSuite) { expect_full_marks(Dialect::Draft, ""); }

TEST(SelfGrading, PassesTheOfficialSuite) { expect_full_marks(Dialect::Official, " compile"); }

}  // namespace
}  // namespace uir
