#pragma once

#include <set>

#include "kernel/kernel.hpp"

namespace uir::emit {

/// What a loop's body takes from around it, and so must be handed if it becomes a function.
struct Captures {
  std::set<kernel::Id> values;
  std::set<uint32_t> slots;
  std::set<uint32_t> written_slots;
  /// False if it returns, or names a carrier or a counter of the code around it.
  bool separable = true;
};

Captures find_captures(const kernel::Op& loop, const kernel::Body& body);

}  // namespace uir::emit
