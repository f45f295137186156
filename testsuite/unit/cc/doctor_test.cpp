#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/workspace.hpp"

namespace uir {
namespace {

using testing::ContainsRegex;

TEST(Doctor, FindsThisHostUsable) {
  const test::ShellResult result = test::Workspace().shell("uir-oracle doctor --json");
  EXPECT_EQ(result.exit, 0) << result.out;
  const auto report = nlohmann::json::parse(result.out);
  EXPECT_EQ(report["usable"], true);
  EXPECT_EQ(report["items"][1]["name"], "limits");
  EXPECT_EQ(report["items"][1]["status"], "ok");
}

TEST(Doctor, SaysWhatIsMissingAndHowToMendIt) {
  const test::ShellResult result = test::Workspace().shell(
      R"(cp $(command -v uir-oracle) alone; touch file; PATH=/none XDG_CACHE_HOME=$PWD/file ./alone doctor)");
  EXPECT_EQ(result.exit, 3);
  EXPECT_THAT(result.out, ContainsRegex("broken +clang +our helper program uir-cc is not in"));
  EXPECT_THAT(result.out, ContainsRegex("missing +curl +not on PATH\n.*install curl"));
  EXPECT_THAT(result.out, ContainsRegex("missing +cache +cannot write to"));
}

TEST(Doctor, RefusesACgroupThatIsNotDelegated) {
  EXPECT_THAT(test::Workspace().shell("UIR_CGROUP=$PWD uir-oracle doctor").out,
              ContainsRegex("missing +cgroup +cannot write .*memory.max"));
}

}  // namespace
}  // namespace uir
