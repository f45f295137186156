// Rewrites of the ops that only move elements.

#include <algorithm>

#include "simplify/rewriter.hpp"

namespace uir {

NodeId Rewriter::movement(NodeId node) {
  const Op op = graph_.op(node);
  const NodeId x = graph_.operand(node);
  const bool in_place =
      op == Op::Permute ? std::ranges::is_sorted(graph_.list(node)) : graph_.same_shape(node, x);
  if (in_place) return x;
  if (const auto bits = uniform(x); bits && (op != Op::Pad || *bits == 0))
    return filled(node, *bits);
  if (graph_.op(x) != op || op == Op::Shrink) return kNoNode;

  // Two of a kind make one.
  const Dims given = op == Op::Permute || op == Op::Pad ? graph_.list(node) : graph_.shape(node);
  std::vector<int64_t> list(given.begin(), given.end());
  for (size_t at = 0; at < list.size(); ++at) {
    if (op == Op::Permute) list[at] = graph_.list(x)[list[at]];
    if (op == Op::Pad) list[at] += graph_.list(x)[at];
  }
  return simplest(graph_.make(op, graph_.operand(x), list));
}

NodeId Rewriter::element(NodeId node) {
  std::vector<NodeId> operands(graph_.operands(node).begin(), graph_.operands(node).end());
  const NodeId x = operands.front();
  if (graph_.op(x) == Op::Expand && graph_.is_scalar(graph_.operand(x)) && graph_.is_scalar(node)) {
    return graph_.operand(x);
  }
  if (graph_.op(x) != Op::Stack) return kNoNode;

  // Whichever element is chosen, it may be the same one.
  const Nodes elements = graph_.operands(x);
  const Interval chosen = bounds_(operands[1]);
  const int64_t first = std::max(chosen.lo, 0);
  const int64_t last = std::min<int64_t>(chosen.hi, std::ssize(elements) - 1);
  for (int64_t at = first; at < last; ++at) {
    if (elements[at] != elements[last]) return kNoNode;
  }
  if (first > last) return kNoNode;
  operands.erase(operands.begin());
  operands.front() = elements[first];
  return operands.size() == 1 ? operands.front() : simplest(graph_.make(Op::Index, operands));
}

NodeId Rewriter::restacked(NodeId node) {
  const Nodes elements = graph_.operands(node);
  const NodeId whole = graph_.op(elements[0]) == Op::Index ? graph_.operand(elements[0]) : kNoNode;
  if (whole == kNoNode || !graph_.same_type(whole, node)) return kNoNode;
  for (size_t at = 0; at < elements.size(); ++at) {
    const NodeId part = elements[at];
    if (graph_.op(part) != Op::Index || graph_.operand(part) != whole ||
        !is(graph_.operand(part, 1), at)) {
      return kNoNode;
    }
  }
  return whole;
}

}  // namespace uir
