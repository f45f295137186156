#pragma once

#include <sys/types.h>

#include <cstdint>

#include "sandbox/protocol.hpp"

namespace uir::sandbox {

/// A job's processes: all the descendants of this one, which must adopt orphans.
class Tree {
 public:
  explicit Tree(pid_t leader) : leader_(leader) {}

  struct Usage {
    double cpu_seconds = 0;
    uint64_t memory_bytes = 0;
    uint64_t threads = 0;
    bool runnable = false;
  };
  Usage measure() const;

  /// Collects the processes that have ended. False once there are no others.
  bool reap();

  /// Returns when all are dead and collected.
  void kill_all();

  bool leader_ended() const { return leader_ended_; }

  /// How the leader ended, and the CPU time of all that were collected.
  const Receipt& receipt() const { return receipt_; }

 private:
  pid_t leader_;
  bool leader_ended_ = false;
  Receipt receipt_;
};

/// How long a leader's children get to follow it before they count as left running.
inline constexpr double kLingerSeconds = 0.5;

}  // namespace uir::sandbox
