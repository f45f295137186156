#include "schedule/inliner.hpp"

namespace uir {

NodeId Inliner::expand(NodeId root) {
  frames_.front().pending.push_back(root);
  while (frames_.size() > 1 || !frames_.front().pending.empty()) {
    frames_.back().pending.empty() ? finish_call() : step();
  }
  return known(frames_.front(), root);
}

NodeId Inliner::known(const Frame& frame, NodeId node) const {
  const bool binds = frame.call != kNoNode && !graph_.params(node).empty();
  if (!binds && !graph_.reaches_call(node)) return node;
  if (graph_.op(node) == Op::Param) return graph_.operand(frame.call, graph_.slot(node) + 1);
  const auto found = frame.done.find(node);
  return found == frame.done.end() ? kNoNode : found->second;
}

void Inliner::step() {
  Frame& frame = frames_.back();
  const NodeId node = frame.pending.back();
  if (known(frame, node) != kNoNode) return frame.pending.pop_back();

  const bool is_call = graph_.op(node) == Op::Call;
  const size_t waiting = frame.pending.size();
  std::vector<NodeId> operands(graph_.operands(node).begin(), graph_.operands(node).end());
  for (size_t at = operands.size(); at-- > (is_call ? 1 : 0);) {
    const NodeId operand = operands[at];
    operands[at] = known(frame, operand);
    if (operands[at] == kNoNode) frame.pending.push_back(operand);
  }
  if (frame.pending.size() > waiting) return;

  graph_.limits().require(&Limits::nodes, ++copied_);
  const NodeId copy = graph_.rebuild(node, operands);
  if (!is_call) {
    frame.done[node] = copy;
  } else if (const auto result = call_results_.find(copy); result != call_results_.end()) {
    frame.done[node] = result->second;
  } else {
    frames_.push_back({.call = copy, .pending = {operands.front()}});
  }
}

void Inliner::finish_call() {
  const NodeId call = frames_.back().call;
  const NodeId body = graph_.operand(call);
  std::vector forced{known(frames_.back(), body)};
  frames_.pop_back();
  if (unused_ == Unused::Forced) {
    const Nodes arguments = graph_.operands(call).subspan(1);
    std::vector<bool> used(arguments.size());
    for (const NodeId param : graph_.params(body)) used[graph_.slot(param)] = true;
    for (size_t slot = 0; slot < arguments.size(); ++slot) {
      if (!used[slot] && graph_.op(arguments[slot]) != Op::Const) forced.push_back(arguments[slot]);
    }
  }
  graph_.set_binding(graph_.origin(call).binding);
  call_results_[call] = forced.size() == 1 ? forced.front() : graph_.make(Op::Force, forced);
}

}  // namespace uir
