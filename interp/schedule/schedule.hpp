#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ir/graph.hpp"

namespace uir {

/// An index into Schedule::loops. A loop's id is greater than its parent's.
using LoopId = uint32_t;
inline constexpr LoopId kTopLevel = 0;
inline constexpr LoopId kNowhere = UINT32_MAX;

struct Loop {
  NodeId range = kNoNode;
  NodeId end = kNoNode;
  LoopId parent = kNowhere;
  uint32_t depth = 0;
  /// In the order in which they run. An End stands for its whole loop; a Range is in no body.
  /// Constants, memory and asserts are here like any other node.
  std::vector<NodeId> body;
};

struct Output {
  NodeId buffer = kNoNode;
  NodeId version = kNoNode;  ///< Its last.
};

struct Assertion {
  uint32_t binding = 0;  ///< The first statement that states it.
  NodeId node = kNoNode;
};

/// Where and when each live node runs. Calls are inlined: a scheduled node reaches no Call, and a
/// Param that it reaches is a run-time error.
struct Schedule {
  /// The first is the top level, which has no range.
  std::vector<Loop> loops;
  /// By node: its loop, or kNowhere. A Range is inside its own loop and an End outside its own.
  std::vector<LoopId> place;
  /// In slot order.
  std::vector<Output> outputs;
  /// In file order.
  std::vector<Assertion> asserts;
  /// The loads that were moved inward to see a loop's stores, with the place that each came from.
  std::unordered_map<NodeId, LoopId> sunk;
  /// For the written nodes that reach a call: see resolve().
  std::unordered_map<NodeId, NodeId> inlined;

  /// The scheduled node that stands for a written one, or kNoNode if it is not scheduled.
  NodeId resolve(NodeId written) const;

  /// The loop that an End closes.
  LoopId loop_of(const Graph& graph, NodeId end) const { return place[graph.closed_range(end)]; }
  /// Whether `inner` is `outer` or lies in it.
  bool encloses(LoopId outer, LoopId inner) const { return ancestor(inner, outer) == outer; }
  /// The innermost loop that encloses both.
  LoopId common(LoopId a, LoopId b) const;
  /// The loop around `inner` that is as deep as `peer`, or `inner` if that is no deeper.
  LoopId ancestor(LoopId inner, LoopId peer) const;
  /// The loop directly inside `outer` that encloses `inner`, which lies strictly inside `outer`.
  LoopId child_toward(LoopId outer, LoopId inner) const;

  std::vector<NodeId> output_versions() const;
};

/// Marks what runs for the sake of the roots: what they reach, and the ranges of the loops around
/// that. A loop runs if its Range is marked; in the official dialect its End may not be.
std::vector<bool> executed(const Graph& graph, const Schedule& schedule, Nodes roots);

}  // namespace uir
