#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "kernel/kernel.hpp"

namespace uir::emit {

/// What a loop's body takes from around it, and so must be handed if it becomes a function. The
/// lists are in order of first use.
struct Captures {
  std::vector<kernel::Id> values;
  std::vector<uint32_t> slots;
  std::set<uint32_t> written_slots;
  std::set<std::string_view> carriers;
  /// False if it returns, or names a counter of the code around it.
  bool separable = true;

  /// Whether each iteration can be a call of its own.
  bool is_independent() const { return separable && carriers.empty(); }
};

Captures find_captures(const kernel::Op& loop, const kernel::Body& body);

}  // namespace uir::emit
