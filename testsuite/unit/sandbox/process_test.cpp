#include "sandbox/process.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "sandbox/temp_folder.hpp"
#include "support/workspace.hpp"

namespace uir::sandbox {
namespace {

namespace fs = std::filesystem;

Outcome run_script(const std::string& script, const Budget& budget = {},
                   const fs::path& folder = {}) {
  return run({.words = {"sh", "-c", script}, .folder = folder, .budget = budget});
}

bool is_alive(const std::string& pid) { return kill(std::stoi(pid), 0) == 0; }

template <class Condition>
bool eventually(Condition condition) {
  for (int i = 0; i < 6000 && !condition(); ++i) usleep(10'000);
  return condition();
}

constexpr const char* kStartDaemon = "setsid sleep 300 & echo $! > new; mv new pid; wait";

TEST(Process, GivesOutputAndExitCode) {
  const Outcome outcome = run_script(R"(printf 'a\0\377'; echo b >&2; cat; exit 7)");
  EXPECT_TRUE(outcome.exited_with(7));
  EXPECT_EQ(outcome.out, std::string("a\0\377", 3));
  EXPECT_EQ(outcome.err, "b\n");
}

TEST(Process, TakesFolderAndEnvironment) {
  const test::Workspace workspace;
  workspace.write("here", "found ");
  const Outcome outcome = run({.words = {"sh", "-c", "cat here; echo $HOME"},
                               .folder = workspace.path(),
                               .environment = {"HOME=a b"}});
  EXPECT_EQ(outcome.out, "found a b\n");
}

TEST(Process, InheritsNoDescriptorOrIgnoredSignal) {
  const auto before = signal(SIGPIPE, SIG_IGN);
  EXPECT_EQ(run_script("ls /proc/$$/fd; true").out, "0\n1\n2\n");
  EXPECT_EQ(run_script("kill -PIPE $$").describe(), "was killed by SIGPIPE (Broken pipe)");
  signal(SIGPIPE, before);
}

TEST(Process, TellsAMissingProgramFromAFailingOne) {
  EXPECT_EQ(run({.words = {"./no-such-program"}}).describe(),
            "could not be started: No such file or directory");
  EXPECT_TRUE(run_script("exit 127").exited_with(127));
  EXPECT_THROW(run_script("true", {}, "/no/such/folder"), Undecided);
  EXPECT_FALSE(find_program("no-such-program"));
  EXPECT_EQ(find_program("/bin/sh"), fs::path("/bin/sh"));
}

TEST(Process, CountsTheCpuTimeOfTheWholeTree) {
  const Budget budget{.cpu_seconds = 0.2, .sleep_seconds = 60};
  EXPECT_EQ(run_script("(while :; do :; done) & wait", budget).ending, Ending::CpuTime);
  EXPECT_EQ(run_script("while :; do /bin/true; done", budget).ending, Ending::CpuTime);
  EXPECT_TRUE(run_script("sleep 0.5", budget).exited_with(0));
}

TEST(Process, StopsASleeper) {
  EXPECT_EQ(run_script("sleep 300", {.sleep_seconds = 0.1}).describe(),
            "slept or waited for more than 0.1 s");
}

TEST(Process, LimitsTheMemoryOfTheWholeTree) {
  const std::string hog = "dd if=/dev/zero bs=20M count=1 | sleep 300";
  EXPECT_EQ(run_script(hog + " & " + hog, {.memory_bytes = 32 << 20}).describe(),
            "used more than 32 MiB of memory");
}

TEST(Process, LimitsProcesses) {
  EXPECT_EQ(run_script("for i in $(seq 30); do sleep 300 & done; wait", {.threads = 10}).ending,
            Ending::Threads);
}

TEST(Process, CapsOutput) {
  const Outcome outcome = run_script("yes", {.output_bytes = 100'000});
  EXPECT_EQ(outcome.ending, Ending::Output);
  EXPECT_EQ(outcome.out.size(), 100'000);
  EXPECT_TRUE(run_script("head -c 100000 /dev/zero", {.output_bytes = 100'000}).exited_with(0));
}

TEST(Process, KillsWhatOutlivesTheCommand) {
  const Outcome outcome = run_script("setsid sleep 300 & echo $!");
  EXPECT_EQ(outcome.ending, Ending::LeftRunning);
  EXPECT_FALSE(is_alive(outcome.out));
}

TEST(Process, AnInterruptEndsEverything) {
  const test::Workspace workspace;
  auto job =
      std::async(std::launch::async, [&] { run_script(kStartDaemon, {}, workspace.path()); });
  ASSERT_TRUE(eventually([&] { return fs::exists(workspace.path() / "pid"); }));
  set_interrupted(true);
  EXPECT_THROW(job.get(), Interrupted);
  set_interrupted(false);
  EXPECT_FALSE(is_alive(workspace.read("pid")));
}

TEST(ProcessDeathTest, TheCallersDeathEndsEverything) {
  // The caller is a second start of this program, which has helpers of its own.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  std::optional<test::Workspace> workspace;
  if (getenv("UIR_TEST_FOLDER") == nullptr)
    setenv("UIR_TEST_FOLDER", workspace.emplace().path().c_str(), 1);
  const fs::path folder = getenv("UIR_TEST_FOLDER");
  const auto die_during_a_job = [&] {
    std::thread([&] { run_script(kStartDaemon, {}, folder); }).detach();
    eventually([&] { return fs::exists(folder / "pid"); });
    raise(SIGKILL);
  };
  EXPECT_EXIT(die_during_a_job(), testing::KilledBySignal(SIGKILL), "");
  unsetenv("UIR_TEST_FOLDER");
  EXPECT_TRUE(eventually([&] { return !is_alive(workspace->read("pid")); }));
}

TEST(Process, ServesManyThreads) {
  std::vector<std::future<std::string>> answers(24);
  for (size_t i = 0; i < answers.size(); ++i) {
    answers[i] = std::async(std::launch::async, [i] {
      return run({.words = {"echo", std::to_string(i)}}).out;
    });
  }
  for (size_t i = 0; i < answers.size(); ++i) EXPECT_EQ(answers[i].get(), std::to_string(i) + "\n");
}

TEST(TempFolder, IsRemovedWhateverIsLeftInIt) {
  const test::Workspace outside;
  outside.write("kept", "");
  fs::path path;
  {
    const TempFolder folder;
    path = folder.path();
    const std::string script =
        "mkfifo pipe; ln -s " + outside.path().string() +
        " link; mkdir -p $(printf 'a-long-name/%.0s' $(seq 500)); chmod 0 a-long-name .";
    ASSERT_TRUE(run_script(script, {}, path).exited_with(0));
  }
  EXPECT_FALSE(fs::exists(path));
  EXPECT_TRUE(fs::exists(outside.path() / "kept"));
}

}  // namespace
}  // namespace uir::sandbox
