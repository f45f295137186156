#include <gtest/gtest.h>

#include <set>

#include "faulty/bug.hpp"
#include "suite/folder.hpp"
#include "suite/judge.hpp"
#include "support/workspace.hpp"

namespace uir::faulty {
namespace {

TestResult grade_on_witness(const Bug& bug, std::string_view planted) {
  const auto tests = load_suite(test::source_folder() / "testsuite/conformance",
                                {.weeks = Weeks{bug.week(), bug.week()},
                                 .name_parts = {fmt::format("{}.uir", bug.witness)},
                                 .as_written = true});
  const std::string program = shell_word((test::program_folder() / "uir-faulty").string());
  return judge(tests.at(0), command_compiler(fmt::format("{} {}", program, planted)),
               {.policy = {.no_sandbox = true}});
}

TEST(PlantedBugs, EachIsCaughtByItsWitness) {
  for (const Bug& bug : all_bugs()) {
    SCOPED_TRACE(bug.name);
    const TestResult planted = grade_on_witness(bug, bug.name);
    EXPECT_EQ(planted.verdict, Verdict::Fail) << planted.explanation();
    // Without the bug the same compiler passes, so it is the bug that was caught.
    const TestResult control = grade_on_witness(bug, "none");
    EXPECT_EQ(control.verdict, Verdict::Pass) << control.explanation();
  }
}

TEST(PlantedBugs, CoverEveryWeekAndDialect) {
  const std::vector<Bug> bugs = all_bugs();
  std::set<std::string_view> names;
  std::set<int> weeks;
  std::set<std::pair<std::string_view, Dialect>> commands;
  for (const Bug& bug : bugs) {
    EXPECT_TRUE(names.insert(bug.name).second) << bug.name;
    weeks.insert(bug.week());
    commands.emplace(bug.subcommand, bug.dialect());
  }
  EXPECT_GE(bugs.size(), 100U);
  EXPECT_EQ(weeks.size(), 10U);
  EXPECT_EQ(commands.size(), 8U);
}

}  // namespace
}  // namespace uir::faulty
