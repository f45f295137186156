#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "kernel/kernel.hpp"
#include "kernel/problem.hpp"

namespace uir::kernel {

/// By slot, the bits of each element.
using Contents = std::map<uint32_t, std::vector<uint32_t>>;

struct RunOptions {
  /// In workgroups. An IndirectDispatch overrides it.
  std::array<uint32_t, 3> grid{1, 1, 1};
  /// In place of the bindings' own data. A parameter with neither starts as zeros; if it has no
  /// element count either, it has one element for each invocation.
  Contents inputs;
  /// A Trap with one of these tags is recorded, and its invocation goes on to Resume.
  std::set<std::string> handled_traps;
  Limits limits;
};

struct HandledTrap {
  std::string tag;
  uint32_t address = 0;
};

struct RunResult {
  Contents buffers;  ///< The parameters, when the run ended.
  /// Each pair of ops that races is reported once. Any other problem ends the run.
  std::vector<Problem> problems;
  std::vector<HandledTrap> traps;
};

/// Runs every invocation in a fixed order. Races are found from what barriers order, so they do
/// not depend on it. A kernel with one invocation has its loops' axes held to the same rule.
/// Throws Undecided for a kernel that does not verify, a wrong input or a limit.
RunResult run(const Kernel& kernel, const RunOptions& options = {});

}  // namespace uir::kernel
