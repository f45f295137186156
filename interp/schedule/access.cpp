#include "schedule/access.hpp"

#include <algorithm>

namespace uir {

std::optional<int64_t> slice_size(const Graph& graph, const Access& access, NodeId range) {
  std::vector<NodeId> terms = offset_terms(graph, access.memory);
  const auto varying = std::partition(terms.begin(), terms.end(),
                                      [&](NodeId term) { return !graph.has_open(term, range); });
  if (terms.end() - varying != 1) return std::nullopt;
  const NodeId term = terms.back();
  terms.pop_back();

  int64_t size = term == range ? 1 : 0;
  for (size_t side = 0; side < 2 && graph.op(term) == Op::Mul; ++side) {
    if (graph.operand(term, side) != range) continue;
    size = graph.integer(graph.operand(term, 1 - side)).value_or(0);
  }
  const auto [first, past] = footprint(graph, terms, access.extent(graph));
  if (size < 1 || first < 0 || past > size) return std::nullopt;
  return size;
}

std::unordered_map<NodeId, LoopId> private_allocs(const Graph& graph, const Schedule& schedule,
                                                  const std::vector<bool>& marked) {
  std::vector<LoopId> owners(schedule.loops.size(), kNowhere);
  for (LoopId loop = 1; loop < owners.size(); ++loop) {
    const Axis axis = graph.axis(schedule.loops[loop].range);
    const bool owns = axis == Axis::Thread || axis == Axis::Global;
    owners[loop] = owns ? loop : owners[schedule.loops[loop].parent];
  }
  std::unordered_map<NodeId, LoopId> allocs;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!marked[node]) continue;
    for_each_access(graph, node, [&](const Access& access) {
      const NodeId storage = graph.storage(access.memory);
      if (graph.op(storage) != Op::Alloc) return;
      const LoopId owner = owners[schedule.place[node]];
      const auto known = allocs.try_emplace(storage, owner).first;
      if (known->second != owner) known->second = kNowhere;
    });
  }
  std::erase_if(allocs, [](const auto& entry) { return entry.second == kNowhere; });
  return allocs;
}

}  // namespace uir
