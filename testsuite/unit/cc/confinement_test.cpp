#include <seccomp.h>
#include <unistd.h>

#include "sandbox/layers.hpp"
#include "support/workspace.hpp"
#include "trial.hpp"

namespace uir::cc {
namespace {

const std::string kSystemHeaders = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n";

TEST(Confinement, TheCompilerSeesNoFileOfTheHost) {
  const test::Workspace workspace;
  const std::string secret = workspace.write("secret", "swordfish");
  for (const std::string& line :
       {"#include \"" + secret + "\"", "#include <../../" + secret + ">",
        std::string("#include \"/dev/zero\""), "__asm__(\".incbin \\\"" + secret + "\\\"\");",
        "#if !__has_include(\"" + secret + "\")\n#error absent\n#endif"}) {
    const Trial trial(copying("", line), kCourse);
    ASSERT_THAT(trial.faults(), testing::StartsWith("compile c-error")) << line;
    EXPECT_THAT(trial.message() + trial.findings[0].detail,
                testing::Not(testing::HasSubstr("swordfish")));
  }
}

TEST(Confinement, TheCompilerCannotBeSwamped) {
  expect_faults({}, {{copying("", "char big[1 << 30] = {1};"), "compile too-much-data:0"},
                     {copying("", "char big[1L << 32];"), "compile too-much-data:0"},
                     {copying("", "#pragma clang __debug crash"), "compile signal:0"}});
}

TEST(Confinement, AKernelReachesNothing) {
  const test::Workspace workspace;
  const std::string body = fmt::format(
      R"(o[0] = !fopen("{}", "r"); o[1] = !fopen("{}/new", "w"); o[2] = fork() < 0; o[3] = !getenv("PATH");)",
      workspace.write("secret", "").string(), workspace.path().string());
  EXPECT_EQ(Trial(kernel_of(body, kSystemHeaders), kCourse).output, (std::vector{1, 1, 1, 1}));
}

TEST(Confinement, AKernelCannotForgeAResult) {
  const std::string scribble =
      R"(for (int fd = 0; fd < 99; fd++) write(fd, "\1\1\1\1\1\1\1\1", 8);)";
  expect_correct(kCourse, {copying(scribble, kSystemHeaders)});
  expect_faults(kCourse, {{kernel_of(scribble + "_exit(0);", kSystemHeaders), "execute exited:0"},
                          {kernel_of("abort();", kSystemHeaders), "execute signal:0"}});
}

TEST(Confinement, AKernelHasABudget) {
  expect_faults({.strict = false, .seconds = 0.2},
                {{kernel_of("for (volatile int i = 0;; i = 0);"), "execute cpu-time:0"},
                 {kernel_of("sleep(300);", kSystemHeaders), "execute asleep:0"}});
  expect_faults(kCourse,
                {{kernel_of("for (;;) write(1, malloc(1 << 16), 1 << 16);", kSystemHeaders),
                  "execute output:0"}});
}

/// Makes this process, and all that it starts, believe that the kernel has no Landlock.
void hide_landlock() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(landlock_create_ruleset), 0);
  seccomp_load(filter);
}

TEST(ConfinementDeathTest, BubblewrapStandsInForLandlock) {
  if (const auto obstacle = sandbox::jail_obstacle()) GTEST_SKIP() << *obstacle;
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto runs_confined = [] {
    hide_landlock();
    return Trial(copying("", "#include <math.h>")).output == kCopied &&
           Trial(copying("", R"(__asm__(".incbin \"/etc/passwd\"");)"), kCourse).faults() ==
               "compile c-error:0";
  };
  EXPECT_EXIT(_exit(runs_confined() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(ConfinementDeathTest, WithNeitherOnlyTrustedCodeRuns) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto refuses_only_submitted_code = [] {
    hide_landlock();
    setenv("PATH", "/no/such/folder", 1);
    try {
      Trial submitted(copying(""));
    } catch (const Undecided& error) {
      fputs(error.what(), stderr);
    }
    return Trial(copying(""), {.require_sandbox = false}).output == kCopied;
  };
  EXPECT_EXIT(_exit(refuses_only_submitted_code() ? 0 : 1), testing::ExitedWithCode(0),
              "no Landlock.*no bwrap");
}

}  // namespace
}  // namespace uir::cc
