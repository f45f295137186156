#include "host/survey.hpp"

#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <thread>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "cc/build.hpp"
#include "cc/gpu.hpp"
#include "sandbox/descriptor.hpp"
#include "sandbox/layers.hpp"
#include "sandbox/process.hpp"

namespace uir::host {
namespace {

namespace fs = std::filesystem;

/// `trial` says what it found, or throws what is wrong.
Item attempt(std::string name, Status failure, std::string remedy,
             const std::function<std::string()>& trial) {
  try {
    return {name, Status::Ok, printable(trial())};
  } catch (const std::exception& error) {
    return {std::move(name), failure, printable(error.what()), std::move(remedy)};
  }
}

void run_trial_kernel(std::string_view source, const cc::Options& options) {
  cc::Build build(source, 1, options);
  if (!build.built())
    throw Undecided("a trial kernel does not build: {}", build.findings().back().message);
  const cc::Run run = build.run(std::vector{Buffer{.bytes = std::vector<std::byte>(4)}});
  if (!run.findings.empty())
    throw Undecided("a trial kernel fails: {}", run.findings.front().message);
  if (run.buffers->front().get(0) != 7) throw Undecided("a trial kernel gives a wrong result");
}

constexpr std::string_view kTrialC =
    "#include <math.h>\n#include <stdint.h>\nvoid kernel(int32_t* b) { *b = sqrtf(*b + 49); }\n";
constexpr std::string_view kTrialCuda =
    "__global__ void mark(int* b) { *b = 7; }\nvoid kernel(int* b) { UIR_LAUNCH(mark, 1, 1, b); "
    "}\n";

std::string writable(const fs::path& folder) {
  fs::path existing = folder;
  while (!fs::exists(existing) && existing.has_relative_path()) existing = existing.parent_path();
  sandbox::must(access((existing / ".").c_str(), W_OK | X_OK), "write to " + existing.string());
  return folder;
}

void add_sandbox_items(std::vector<Item>& items) {
  const auto add = [&](const char* name, const char* remedy,
                       const std::function<std::string()>& trial) {
    items.push_back(attempt(name, Status::Missing, remedy, trial));
  };
  add("seccomp", "Submitted code needs it. Use a Linux kernel with CONFIG_SECCOMP_FILTER.", [] {
    if (!sandbox::has_seccomp()) throw Undecided("system calls cannot be filtered");
    return "system calls can be filtered";
  });
  add("landlock", "Submitted C then needs bubblewrap. Linux 5.13 has Landlock, if `lsm=` lists it.",
      [] {
        if (sandbox::landlock_version() == 0) throw Undecided("the kernel does not offer it");
        return fmt::format("version {}", sandbox::landlock_version());
      });
  add("bubblewrap",
      "The server needs it for whole compilers. Install bubblewrap and allow user namespaces.", [] {
        if (const auto obstacle = sandbox::jail_obstacle()) throw Undecided("{}", *obstacle);
        return "a whole compiler can be jailed";
      });
  add("submitted-c", "`check --c` needs this, or --no-sandbox on a host that is itself disposable.",
      [] {
        run_trial_kernel(kTrialC, {});
        return "is confined while it is compiled and while it runs";
      });
  add("cgroup", "Memory is sampled instead. For hard limits, set UIR_CGROUP to a delegated cgroup.",
      [] {
        const char* cgroup = getenv(sandbox::kCgroupVariable);
        if (cgroup == nullptr || *cgroup == '\0') throw Undecided("none is delegated");
        sandbox::run({.words = {"true"}});
        return std::string(cgroup);
      });
}

}  // namespace

std::string_view name_of(Status status) {
  return status == Status::Ok ? "ok" : status == Status::Missing ? "missing" : "broken";
}

std::vector<Item> survey() {
  std::vector<Item> items;
  items.push_back(
      attempt("clang", Status::Broken,
              "uir-cc must be beside this program, with clang and libc6-dev installed.", [] {
                run_trial_kernel(kTrialC, {.require_sandbox = false});
                return fmt::format("{} builds and runs a kernel", cc::compiler_version());
              }));
  items.push_back(attempt(
      "limits", Status::Missing,
      "`grade` and `fuzz` need uir-warden beside this program, and CONFIG_PROC_CHILDREN.", [] {
        const sandbox::Outcome outcome =
            sandbox::run({.words = {"sleep", "10"}, .budget = {.threads = 0}});
        if (outcome.ending != sandbox::Ending::Threads)
          throw Undecided("a command's processes cannot be watched");
        return "time, memory, processes and output are limited";
      }));
  add_sandbox_items(items);
  items.push_back(
      attempt("cuda", Status::Missing, "`# cuda` tests need the C++ headers: install g++.", [] {
        run_trial_kernel(kTrialCuda, {.language = cc::Language::Cuda, .require_sandbox = false});
        return cc::uses_gpu() ? "runs on a GPU" : "runs in the emulator: " + *cc::gpu_obstacle();
      }));
  items.push_back(
      attempt("threads", Status::Missing,
              "With fewer than 4, `# speed:` tests with `thread` loops grade only the bits.", [] {
                std::string found = counted(std::thread::hardware_concurrency(), "hardware thread");
                if (std::thread::hardware_concurrency() < 4) throw Undecided("only {}", found);
                return found;
              }));
  items.push_back(
      attempt("curl", Status::Missing, "Buffers with an `https` URL need it: install curl.", [] {
        const auto curl = sandbox::find_program("curl");
        if (!curl) throw Undecided("not on PATH");
        return curl->string();
      }));
  items.push_back(attempt("data", Status::Missing,
                          "Results cannot be recorded. Set XDG_DATA_HOME, or pass --db.",
                          [] { return writable(data_folder()); }));
  items.push_back(attempt("cache", Status::Missing, "Nothing can be cached. Set XDG_CACHE_HOME.",
                          [] { return writable(cache_folder()); }));
  return items;
}

}  // namespace uir::host
