#pragma once

#include <optional>
#include <span>

#include "cc/build.hpp"
#include "cc/protocol.hpp"
#include "sandbox/budget.hpp"

/// Single jobs for uir-cc.
namespace uir::cc {

/// A time is the best of this many.
inline constexpr int kTimedCalls = 3;

/// If clang crashes or passes a limit, that is a `compile` finding.
CompileReply compile_job(const CompileRequest& request, const Options& options);

struct Attempt {
  RunReply reply;
  sandbox::Outcome outcome;

  /// Whether it was stopped for its time, memory or output.
  bool hit_limit() const;

  /// Why it did not return, as an `execute` finding.
  Finding failure() const;
};

/// `request` needs no buffers or slots: they are taken from `buffers`.
Attempt run_job(RunRequest request, std::span<const Buffer> buffers, double seconds,
                const Options& options);

/// `like`, with the contents left by a run that returned.
std::vector<Buffer> buffers_of(const RunReply& reply, std::span<const Buffer> like);

/// The first element in which two runs differ, as "buffer 1[3]".
std::optional<std::string> first_difference(const RunReply& a, const RunReply& b,
                                            std::span<const Buffer> like);

/// A finding for a process that ended in any other way than it should have.
Finding ending_fault(Check check, std::string_view subject, const sandbox::Outcome& outcome);

}  // namespace uir::cc
