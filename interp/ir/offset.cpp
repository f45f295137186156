#include "ir/offset.hpp"

namespace uir {

std::vector<NodeId> offset_terms(const Graph& graph, NodeId memory) {
  std::vector<NodeId> terms;
  std::vector<NodeId> pending{memory};
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (graph.op(node) == Op::View || graph.op(node) == Op::Add) {
      pending.insert(pending.end(), {graph.operand(node, 1), graph.operand(node, 0)});
    } else if (!is_version(graph.op(node))) {
      terms.push_back(node);
      graph.limits().require(&Limits::nodes, terms.size());
    }
  }
  return terms;
}

Footprint footprint(const Graph& graph, Nodes terms, int64_t extent) {
  Footprint reach{0, extent};
  for (const NodeId term : terms) {
    reach.first += graph.interval(term).lo;
    reach.past += graph.interval(term).hi;
  }
  return reach;
}

}  // namespace uir
