#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cc/jobs.hpp"

/// What the instrumented build is run for.
namespace uir::cc {

struct Inspection {
  std::vector<Finding> findings;  ///< Of `bounds`, `uninitialized`, `recursion`, and races.
  uint64_t accesses = 0;
  /// Which accesses were made, if none of them was in any doubt.
  std::optional<uint64_t> clean_trace;
};

Inspection inspect(std::string_view instrumented, std::span<const Buffer> buffers,
                   uint64_t max_accesses, const Options& options);

/// The `execute` finding for a run that died by a signal, with the kind of undefined behaviour and
/// its line where a build with Instrumentation::Traps can show them.
Finding diagnose(const Attempt& crashed, std::string_view instrumented,
                 std::span<const Buffer> buffers, const Options& options);

/// Both checks, as not carried out.
std::vector<Finding> skipped_inspection(const std::string& reason);

/// Some seconds of work for the instrumented build.
inline constexpr uint64_t kMaxAccesses = 500'000'000;

}  // namespace uir::cc
