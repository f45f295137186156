#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace uir::sandbox {

/// What a process may use, together with everything that it starts.
struct Budget {
  double cpu_seconds = 10;
  /// Time in which nothing wanted a processor. Waiting for one does not count, so a busy host
  /// changes no verdict. Zero means twice `cpu_seconds`, plus one.
  double sleep_seconds = 0;
  uint64_t memory_bytes = uint64_t{4} << 30;   ///< Resident, so that runtimes may reserve more.
  uint64_t threads = 512;                      ///< Processes and their threads.
  uint64_t output_bytes = uint64_t{16} << 20;  ///< For each of standard output and error.
  uint64_t file_bytes = uint64_t{1} << 30;     ///< For any one file.

  double sleep_limit() const { return sleep_seconds > 0 ? sleep_seconds : 2 * cpu_seconds + 1; }
  /// The backstop for work that escapes the count of CPU time.
  double wall_limit() const { return 30 * cpu_seconds + sleep_limit() + 30; }
};

enum class Ending : uint8_t {
  Exited,       ///< `code` is the exit code.
  Signalled,    ///< `code` is the signal.
  NotStarted,   ///< The program could not be executed. `code` is the errno.
  LeftRunning,  ///< It exited with `code`, but left processes behind, which were killed.
  CpuTime,
  Asleep,
  WallTime,
  Memory,
  Threads,
  Output,
};

/// A stable name, such as "cpu-time".
std::string_view code_of(Ending ending);

struct Outcome {
  Ending ending = Ending::Exited;
  int code = 0;
  std::string out;  ///< Raw bytes, at most `output_bytes`.
  std::string err;
  double cpu_seconds = 0;
  Budget budget;

  bool exited_with(int exit_code) const { return ending == Ending::Exited && code == exit_code; }

  /// To follow a subject: "exited with code 1", "used more than 10 s of CPU time".
  std::string describe() const;
};

}  // namespace uir::sandbox
