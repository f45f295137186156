#include "official/test_file.hpp"

#include <gmock/gmock.h>

#include "support/workspace.hpp"

namespace uir::test {
namespace {

std::string_view verdict_of(const std::string& text, std::optional<int> week = 1) {
  return name_of(judge_test_file("test.uir", text, week).verdict);
}

/// A test with `count` distinct nodes.
std::string with_nodes(int count, const char* expected = "0") {
  std::string list;
  for (int item = 0; item < count - 3; ++item) list += fmt::format(" {}", item);
  return fmt::format("%x = index [{}] 0 %t = assert %x {}", list, expected);
}

TEST(TestFiles, WeekOneHasBudgets) {
  EXPECT_EQ(verdict_of(with_nodes(99)), "MATCH");
  EXPECT_EQ(verdict_of(with_nodes(100)), "OVERBUDGET");
  EXPECT_EQ(verdict_of(with_nodes(100), 2), "MATCH");
  EXPECT_EQ(verdict_of(with_nodes(4) + std::string(4096, ' ')), "OVERBUDGET");
}

TEST(TestFiles, TheBudgetOnNodesComesAfterTheGrammarAndBeforeTheTypes) {
  EXPECT_EQ(verdict_of(with_nodes(100, "true")), "OVERBUDGET");
  EXPECT_EQ(verdict_of(with_nodes(100, "%undefined")), "REJECTED");
  EXPECT_EQ(verdict_of(with_nodes(100, "0.0")), "REJECTED");
}

TEST(TestFiles, ACostlyCallIsRefusedWithoutBeingRun) {
  std::string text = "%f0 = param [] slot=0 dtype=i32 addrspace=ALU\n";
  for (int depth = 1; depth <= 40; ++depth) {
    text += fmt::format("%y{0} = call %f{1} %f0 %f{0} = call %f{1} %y{0}\n", depth, depth - 1);
  }
  EXPECT_EQ(verdict_of(text + "%z = call %f40 1 %t = assert %z 1"), "OVERBUDGET");
}

TEST(TestFiles, ListsSizesAndGradientsOperandsAreReachable) {
  EXPECT_EQ(verdict_of("%two = 2 %s = [1 2] %a = alloc 2 dtype=i32 %v = load %a "
                       "%m = reshape %v %s %t = assert %m [[0 0]]",
                       5),
            "MATCH");
  EXPECT_EQ(
      verdict_of("%x = add 1.0 1.0 %y = add 2.0 2.0 %g = gradient %y %x %t = assert %g 0.0", 6),
      "MATCH");
}

TEST(TestFiles, CompilePrintsALineForEachFile) {
  const Workspace workspace;
  workspace.write("a.uir", "%q = div -7 2 %t = assert %q -4");
  workspace.write("b.uir", "%t = assert 1 2");
  workspace.write("c.uir", "%out = add 1 2");
  const ShellResult result = workspace.shell("uir-oracle compile a.uir b.uir absent.uir");
  EXPECT_EQ(result.out, "MATCH a.uir\nMISMATCH b.uir\nREJECTED absent.uir\n");
  EXPECT_EQ(result.exit, 0);
  EXPECT_THAT(workspace.shell("uir-oracle compile simplify c.uir").out,
              testing::EndsWith("%out = 3\n"));
}

}  // namespace
}  // namespace uir::test
