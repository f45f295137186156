#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cc/finding.hpp"
#include "ir/types.hpp"

/// The client of uir-cc, which judges, compiles and runs C and CUDA. Expected results never come
/// here: the caller compares. Any number of threads may call all of this. A failure of ours is
/// thrown as Undecided; whatever the code under test does is a Finding.
namespace uir::cc {

enum class Language : uint8_t { C, Cuda };

struct Options {
  Language language = Language::C;
  bool strict = true;
  bool allows_loops = true;
  /// A speed test: no sanitizer and no `loops` check, real threads, and Run::seconds.
  bool timed = false;
  /// Whether a missing layer of the sandbox is an error. Either way, all that exist are applied.
  bool require_sandbox = true;
  double seconds = 10;  ///< Of CPU time, for compiling and for each run.
};

/// The checks that these options call for, in the order of a report. One passes if it was reached
/// and has no finding. `loops` and `compile` are always reached; `recursion`, `calls` and
/// `hoisting` once it is built; `execute` by a run; `bounds` and `uninitialized` by a run that
/// returns, or else where they have a finding.
std::vector<Check> checks_for(const Options& options);

struct Run {
  /// What the course's build left, or nothing if there is an `execute` finding.
  std::optional<std::vector<Buffer>> buffers;
  /// Of `execute`, `bounds` and `uninitialized`, and of `recursion` through a pointer.
  std::vector<Finding> findings;
  double seconds = 0;         ///< If timed: the best of three calls, and 0 in the CUDA emulator.
  uint64_t copied_bytes = 0;  ///< By UIR_COPY.
};

/// One translation unit, judged and compiled.
class Build {
 public:
  /// `source` is UTF-8 (see decode_text), and its `kernel` takes `buffer_count` pointers.
  Build(std::string_view source, size_t buffer_count, const Options& options);
  Build(Build&&) noexcept;
  ~Build();

  /// Of `loops`, `recursion`, `calls`, `compile` and `hoisting`.
  const std::vector<Finding>& findings() const;

  /// Whether `compile` passed. Other faults do not keep it from running.
  bool built() const;

  /// Calls the kernel on these contents, in slot order, in a fresh process. Needs built(). Pass the
  /// test's own data first: later runs leave out the instrumented build if that was much work, or
  /// once the kernel's accesses have proved the same on several sets.
  Run run(std::span<const Buffer> buffers);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Starts a helper in the background, so that it loads while the caller does other work.
void start_early(const Options& options);

/// "clang 14.0.6", for records and cache keys. It starts no process.
std::string_view compiler_version();

/// Whether CUDA runs on a GPU, and not in the emulator. Quick unless a GPU seems to be present.
bool uses_gpu();

}  // namespace uir::cc
