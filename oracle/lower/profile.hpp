#pragma once

#include <vector>

#include "ir/graph.hpp"

namespace uir::lowering {

/// What a value's expression looks like, down to its sources: the loads, stacks, stages and
/// reduces, which are assumed to lie in memory. It guides choices and never affects a result.
struct Profile {
  int64_t footprint = 1;  ///< The elements of the largest source.
  /// Bit k: a step along the k-th axis from the last moves by at most one element in each source.
  uint64_t contiguous = ~uint64_t{0};
  uint16_t cost = 0;  ///< Ops in the expression as a tree, up to a cap.
  bool flat = true;   ///< Its code needs only the row-major position, and no single coordinate.
};

/// By node. `order` has operands before their users.
std::vector<Profile> profile_values(const Graph& graph, Nodes order);

}  // namespace uir::lowering
