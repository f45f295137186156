#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/offset.hpp"
#include "schedule/schedule.hpp"

namespace uir {

/// One operand through which a load, a store or an mma touches memory.
struct Access {
  NodeId node = kNoNode;
  NodeId memory = kNoNode;
  bool writes = false;
  int64_t tile_stride = 0;  ///< 0 unless it is a tile of an mma.

  /// How many elements lie between its first and its last, both included.
  int64_t extent(const Graph& graph) const {
    return tile_stride != 0 ? tile_extent(tile_stride) : graph.elements(memory);
  }
};

/// Calls `visit` with each access that the node makes: none, one, or an mma's three.
template <class Visit>
void for_each_access(const Graph& graph, NodeId node, Visit visit) {
  const Op op = graph.op(node);
  if (op == Op::Load || op == Op::Store) visit(Access{node, graph.operand(node), op == Op::Store});
  if (op != Op::Mma) return;
  for (size_t tile = 0; tile < 3; ++tile) {
    visit(Access{node, graph.operand(node, tile), tile == 0, graph.list(node)[tile]});
  }
}

/// The size of the slice to which the access keeps each iteration of `range`, if it obeys the slice
/// rule.
std::optional<int64_t> slice_size(const Graph& graph, const Access& access, NodeId range);

/// The allocs whose every marked access lies in one and the same `thread` or `global` loop, each
/// with that loop. They are zeroed at the start of each of its iterations.
std::unordered_map<NodeId, LoopId> private_allocs(const Graph& graph, const Schedule& schedule,
                                                  const std::vector<bool>& marked);

}  // namespace uir
