#pragma once

#include <cstdint>
#include <vector>

#include "schedule/schedule.hpp"

namespace uir::eval {

/// Which shaped values are never stored, and how long the others are needed.
struct Fusion {
  /// By node: each user computes the elements that it needs, from this node's operands.
  std::vector<bool> fused;
  /// By node: the last position in the top-level body at which its elements are read.
  std::vector<uint32_t> last_use;
};

/// Fuses what is computed once anyway or is too large to hold, and never `kept`. Chains of fused
/// nodes are short enough to recurse on.
Fusion plan_fusion(const Graph& graph, const Schedule& schedule, const std::vector<bool>& executed,
                   NodeId kept);

/// The operand on which an elementwise node may have a run-time error, or kNoNode.
NodeId operand_to_check(const Graph& graph, NodeId node);

}  // namespace uir::eval
