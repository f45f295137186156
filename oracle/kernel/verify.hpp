#pragma once

#include <unordered_map>
#include <vector>

#include "kernel/kernel.hpp"
#include "kernel/problem.hpp"

namespace uir::kernel {

/// What verification learns. Only `problems` means anything unless it is empty.
struct Verification {
  std::vector<Problem> problems;
  std::vector<Type> types;                        ///< By result id.
  std::unordered_map<uint32_t, size_t> bindings;  ///< From slot to place in Kernel::bindings.
};

/// Checks bindings, operand contracts, types, scopes and pairing, and collects every problem.
Verification verify(const Kernel& kernel);

/// The same, but throws Undecided for the first problem.
Verification require_valid(const Kernel& kernel);

}  // namespace uir::kernel
