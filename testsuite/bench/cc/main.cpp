// What confinement and uir-cc cost, each beside the plain way to do the same. The variants take
// turns and the fastest turn of each counts, so that a busy host distorts little.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "cc/build.hpp"
#include "sandbox/process.hpp"
#include "sandbox/temp_folder.hpp"

namespace {

using namespace uir;

constexpr int kTurns = 20;
constexpr int kStrictInputSets = 5;

constexpr std::string_view kKernel = R"(#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
void kernel(float* a, float* o) {
  float row[8];
  for (int32_t i = 0; i < 8; i++) {
    for (int32_t j = 0; j < 8; j++) row[j] = j > i ? a[i * 8 + j] : 0.0f;
    float sum = row[0];
    for (int32_t j = 1; j < 8; j++) sum += row[j];
    o[i] = sum;
  }
}
)";

constexpr std::string_view kMain = R"(#include <math.h>
#include <stdio.h>
void kernel(float*, float*);
static float a[64], o[64];
int main(void) { kernel(a, o); return fwrite(o, sizeof o, 1, stdout) != 1; }
)";

struct Variant {
  std::string name;
  std::function<void()> work;
  double best_ms = 1e9;
};

void compare(std::vector<Variant> variants) {
  for (int turn = 0; turn < kTurns; ++turn) {
    for (Variant& variant : variants) {
      const auto start = std::chrono::steady_clock::now();
      variant.work();
      const std::chrono::duration<double, std::milli> time =
          std::chrono::steady_clock::now() - start;
      variant.best_ms = std::min(variant.best_ms, time.count());
    }
  }
  for (const Variant& variant : variants) {
    fmt::print("{:32} {:7.2f} ms {:6.2f}x the time\n", variant.name, variant.best_ms,
               variant.best_ms / variants[0].best_ms);
  }
}

void require_success(const sandbox::Command& command) {
  const sandbox::Outcome outcome = sandbox::run(command);
  if (!outcome.exited_with(0)) throw Undecided("{} {}", command.words[0], outcome.describe());
}

void spawn_bare() {
  std::string program = "/bin/true";
  const std::array<char*, 2> argv{program.data(), nullptr};
  pid_t pid = 0;
  if (posix_spawn(&pid, argv[0], nullptr, nullptr, argv.data(), environ) == 0)
    waitpid(pid, nullptr, 0);
}

void judge(bool strict, int input_sets) {
  const std::vector buffers(2, Buffer{0, DType::F32, std::vector<std::byte>(256)});
  cc::Build build(kKernel, buffers.size(), {.strict = strict});
  for (int set = 0; set < input_sets; ++set) {
    if (!build.run(buffers).findings.empty()) throw Undecided("the kernel failed");
  }
}

}  // namespace

int main() {
  const sandbox::TempFolder folder;
  require_success({.words = {"true"}, .jail = sandbox::Jail{.home = folder.path(), .build = true}});
  compare({{"/bin/true, spawned", spawn_bare},
           {"with limits", [] { require_success({.words = {"/bin/true"}}); }},
           {"in a jail", [&] {
              require_success(
                  {.words = {"/bin/true"}, .jail = sandbox::Jail{.home = folder.path()}});
            }}});

  write_file(folder.path() / "kernel.c", kKernel);
  write_file(folder.path() / "main.c", kMain);
  const auto clang_and_run = [&] {
    require_success({{"clang", "-std=c11", "-O2", "-ffp-contract=off", "-fsanitize=undefined",
                      "-fsanitize-trap=undefined", "kernel.c", "main.c", "-lm"},
                     folder.path()});
    require_success({{"./a.out"}, folder.path()});
  };
  compare({{"one clang call and a run", clang_and_run},
           {"course rules, compiling only", [] { judge(false, 0); }},
           {"course rules", [] { judge(false, 1); }},
           {"strict rules, compiling only", [] { judge(true, 0); }},
           {fmt::format("strict rules, {} input sets", kStrictInputSets),
            [] { judge(true, kStrictInputSets); }}});
}
