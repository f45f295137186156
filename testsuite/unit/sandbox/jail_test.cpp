#include <gmock/gmock.h>

#include "sandbox/layers.hpp"
#include "sandbox/process.hpp"
#include "support/workspace.hpp"

namespace uir::sandbox {
namespace {

using testing::HasSubstr;

class JailTest : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto obstacle = jail_obstacle()) GTEST_SKIP() << *obstacle;
    jail.home = workspace.write("home/source", "text\n").parent_path();
    ASSERT_TRUE(build("true").exited_with(0));
  }

  Outcome jailed(const std::string& script, const Budget& budget = {}) {
    return run({.words = {"sh", "-c", script}, .budget = budget, .jail = jail});
  }

  Outcome build(const std::string& script) {
    jail.build = true;
    Outcome outcome = jailed(script);
    jail.build = false;
    return outcome;
  }

  test::Workspace workspace;
  Jail jail;
};

TEST_F(JailTest, KeepsABuildAndThenShowsItReadOnly) {
  ASSERT_TRUE(
      build("umask 077; printf '#!/bin/sh\\ncat source' > tool; chmod +x tool; ln -s tool link")
          .exited_with(0));
  EXPECT_EQ(jailed("./link").out, "text\n");
  EXPECT_THAT(jailed("touch more").err, HasSubstr("Read-only"));
}

TEST_F(JailTest, DropsAFailedBuild) {
  EXPECT_TRUE(build("rm source; exit 3").exited_with(3));
  EXPECT_EQ(workspace.read("home/source"), "text\n");
}

TEST_F(JailTest, GivesEachRunItsOwnCopyOfTheInputs) {
  const std::string file = workspace.write("case/case.uir", "program\n");
  jail.inputs = workspace.path() / "case";
  EXPECT_TRUE(jailed("rm " + file + " && touch /tmp/note").exited_with(0));
  EXPECT_EQ(jailed("cat " + file + " /tmp/note").out, "program\n");
}

TEST_F(JailTest, BoundsTheDisk) {
  jail.disk_bytes = 1 << 20;
  EXPECT_THAT(jailed("head -c 2M /dev/zero > /tmp/big").err, HasSubstr("No space left"));
  EXPECT_THAT(jailed("touch /big /dev/big").err, testing::ContainsRegex("Read-only.*Read-only"));
  const Outcome sparse = build("truncate -s 500M hole");
  EXPECT_TRUE(sparse.exited_with(1));
  EXPECT_THAT(sparse.err, HasSubstr("cannot be kept"));
}

TEST_F(JailTest, ShowsNothingOfTheHost) {
  const std::string secret = workspace.write("secret", "");
  EXPECT_TRUE(jailed("test ! -e " + secret + " && test ! -e /etc/passwd").exited_with(0));
  EXPECT_EQ(jailed("tail -n +3 /proc/net/dev | cut -d: -f1 | xargs").out, "lo\n");
  EXPECT_NE(jailed("id -u").out, "0\n");
  EXPECT_FALSE(jailed("ls /proc/1/fd/6/ || cat /proc/1/fd/3").exited_with(0));
  EXPECT_THAT(jailed("unshare --user true").err, HasSubstr("not implemented"));
  EXPECT_EQ(jailed("env | cut -d= -f1 | sort | xargs").out, "HOME LANG PATH PWD\n");
}

TEST_F(JailTest, ShowsToolchainsWithoutWhatIsHiddenInThem) {
  const std::filesystem::path tools = workspace.write("tools/open", "open").parent_path();
  jail.visible = {tools};
  jail.hidden = {workspace.write("tools/file", "no"),
                 workspace.write("tools/suite/test", "no").parent_path()};
  EXPECT_EQ(jailed("cd " + tools.string() + "; cat open file suite/test").out, "open");
}

TEST_F(JailTest, ReportsEndingsAsOutsideAJail) {
  EXPECT_EQ(jailed("kill -SEGV $$").ending, Ending::Signalled);
  EXPECT_TRUE(jailed("exit 139").exited_with(139));
  EXPECT_EQ(jailed("sleep 300 &").ending, Ending::LeftRunning);
  EXPECT_TRUE(build("sleep 300 &").exited_with(0));
  EXPECT_EQ(jailed("while :; do :; done", {.cpu_seconds = 0.2}).ending, Ending::CpuTime);
  EXPECT_EQ(run({.words = {"./missing"}, .jail = jail}).ending, Ending::NotStarted);
}

TEST_F(JailTest, LimitsProcesses) {
  const Outcome outcome = jailed("for i in $(seq 30); do sleep 300 & done; wait", {.threads = 10});
  EXPECT_THAT(outcome.ending, testing::AnyOf(Ending::Threads, Ending::LeftRunning));
}

TEST_F(JailTest, AJailThatCannotBeMadeIsOurFailure) {
  jail.visible = {"/no/such/toolchain"};
  EXPECT_THROW(jailed("true"), Undecided);
}

}  // namespace
}  // namespace uir::sandbox
