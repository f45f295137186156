#pragma once

#include <string>
#include <vector>

#include "elaborate/module.hpp"
#include "schedule/schedule.hpp"

/// The steps from a Module to its Schedule, in order. Each throws InvalidProgram with all that it
/// finds.
namespace uir::passes {

/// The rules about versions and ranges that need the whole program.
void check_versions(const Module& module);

/// Fills `outputs`, `asserts` and `inlined`, and marks the live nodes.
std::vector<bool> inline_calls(Module& module, const std::vector<std::string>& keep,
                               Schedule& schedule);

/// Fills `loops` (but for their bodies), `place` and `sunk`.
void place_nodes(const Module& module, const std::vector<bool>& live, Schedule& schedule);

/// Fills each loop's `body`.
void order_blocks(const Module& module, Schedule& schedule);

/// The rules that make parallel loops safe.
void check_axes(const Module& module, const Schedule& schedule);

}  // namespace uir::passes

namespace uir {

/// By version: the scheduled store or mma into it, or kNoNode.
std::vector<NodeId> version_writers(const Graph& graph, const Schedule& schedule);

/// The place from which a scheduled node uses its operands. For a Range that is outside its loop.
inline LoopId use_place(const Graph& graph, const Schedule& schedule, NodeId user) {
  const LoopId place = schedule.place[user];
  return graph.op(user) == Op::Range ? schedule.loops[place].parent : place;
}

}  // namespace uir
