#include "official/written_graph.hpp"

namespace uir {

WrittenGraph::WrittenGraph(const Module& module, const Listing& listing)
    : graph_(module.graph), names_(module.nodes_by_name()) {
  for (size_t at = 0; at < module.bindings.size(); ++at) {
    const Binding& binding = module.bindings[at];
    if (graph_.op(binding.node) != Op::Call) {
      for (const Term& term : listing.statements[at].operands) {
        consumed_.emplace(binding.node, node_of(term));
      }
    }
  }
}

NodeId WrittenGraph::node_of(const Term& term) {
  if (term.kind == Term::Kind::Name) return names_.at(term.text);
  if (term.kind == Term::Kind::Word) {
    const auto [dtype, bits] = parse_literal(term.text, Dialect::Official).value();
    return graph_.constant(dtype, bits);
  }
  std::vector<NodeId> items;
  items.reserve(term.items.size());
  for (const Term& item : term.items) items.push_back(node_of(item));
  return graph_.make(Op::Stack, items);
}

std::vector<bool> WrittenGraph::reached(NodeId root, Bodies bodies) const {
  std::vector<bool> marked(graph_.size());
  for (std::vector pending{root}; !pending.empty();) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (marked[node]) continue;
    marked[node] = true;
    const bool skips = bodies == Bodies::Skipped && graph_.op(node) == Op::Call;
    const Nodes operands = graph_.operands(node).subspan(skips ? 1 : 0);
    pending.insert(pending.end(), operands.begin(), operands.end());
    for (auto [edge, last] = consumed_.equal_range(node); edge != last; ++edge) {
      pending.push_back(edge->second);
    }
  }
  return marked;
}

}  // namespace uir
