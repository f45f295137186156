#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "eval/eval.hpp"
#include "eval/machine.hpp"
#include "eval/memory.hpp"

namespace uir::eval {

/// Some of a program's nodes, to run on fresh memory.
struct Job {
  const Program& program;
  const EvalOptions& options;
  const std::vector<bool>& executed;
  /// The observer sees this node each time that it is computed, and any writes that the options ask
  /// for.
  NodeId watched = kNoNode;
  Observer observer;
  /// Sees the memory at the end, unless a check fails.
  std::function<void(Memory&, Crew&)> finish;
};

/// The most threads that the options allow.
unsigned thread_count(const EvalOptions& options);

/// Gives the first check to fail, in the order of the schedule. Throws LimitExceeded.
std::optional<Trap> execute(const Job& job, Budget& budget);

}  // namespace uir::eval
