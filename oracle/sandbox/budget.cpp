#include "sandbox/budget.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <system_error>

namespace uir::sandbox {
namespace {

std::string in_binary_units(uint64_t bytes) {
  if (bytes % (1 << 30) == 0) return fmt::format("{} GiB", bytes >> 30);
  if (bytes % (1 << 20) == 0) return fmt::format("{} MiB", bytes >> 20);
  return fmt::format("{} bytes", bytes);
}

}  // namespace

std::string_view code_of(Ending ending) {
  constexpr std::array kCodes{"exited", "signal",    "not-started", "left-running", "cpu-time",
                              "asleep", "wall-time", "memory",      "threads",      "output"};
  return kCodes.at(static_cast<size_t>(ending));
}

std::string Outcome::describe() const {
  switch (ending) {
    case Ending::Exited: return fmt::format("exited with code {}", code);
    case Ending::Signalled:
      if (sigabbrev_np(code) == nullptr) return fmt::format("was killed by signal {}", code);
      return fmt::format("was killed by SIG{} ({})", sigabbrev_np(code), sigdescr_np(code));
    case Ending::NotStarted:
      return "could not be started: " + std::generic_category().message(code);
    case Ending::LeftRunning: return "left processes running after it exited";
    case Ending::CpuTime:
      return fmt::format("used more than {:g} s of CPU time", budget.cpu_seconds);
    case Ending::Asleep:
      return fmt::format("slept or waited for more than {:g} s", budget.sleep_limit());
    case Ending::WallTime:
      return fmt::format("was still running after {:g} s", budget.wall_limit());
    case Ending::Memory:
      return fmt::format("used more than {} of memory", in_binary_units(budget.memory_bytes));
    case Ending::Threads:
      return fmt::format("started more than {} processes and threads", budget.threads);
    case Ending::Output: break;
  }
  return fmt::format("printed more than {}", in_binary_units(budget.output_bytes));
}

}  // namespace uir::sandbox
