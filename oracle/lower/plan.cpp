#include "lower/plan.hpp"

#include <algorithm>

namespace uir::lowering {
namespace {

/// A chain of fused ops is cut at the first computation past this depth, and at twice that anyway.
constexpr int kFusionDepth = 48;
/// An expression of this many ops is cheaper to repeat than a large broadcast is to store.
constexpr int kCheapCost = 64;
constexpr int64_t kLargeValue = 1 << 15;
/// An upcast loop stays a loop if unrolling would take it, or all of them, past this many nodes.
constexpr size_t kLargestUnrolled = 2048;
constexpr size_t kMostUnrolled = 1 << 18;
/// Up to this many constants are shorter as stores than as a table and a loop.
constexpr size_t kShortStack = 8;
constexpr int64_t kVectorLanes = 8;

}  // namespace

Plan::Plan(const Program& program, bool plain)
    : graph_(program.graph),
      schedule_(program.schedule),
      plain_(plain),
      allows_loops_(program.allows_loops()),
      marked_(executed(graph_, schedule_, schedule_.output_versions())),
      positions_(graph_.size()),
      loop_ends_(schedule_.loops.size()),
      unrolled_(schedule_.loops.size()),
      demands_(graph_.size()) {
  lay_out(kTopLevel);
  profiles_ = profile_values(graph_, order_);
  for (size_t position = order_.size(); position-- > 0;) {
    const NodeId user = order_[position];
    const Op op = graph_.op(user);
    if (is_value(op)) demands_[user].form = choose_form(user);
    if (!is_value(op) && op != Op::Store) continue;
    const Demand wish = passed_down(user);
    for (const NodeId operand : graph_.operands(user)) {
      if (is_value(graph_.op(operand)) && graph_.elements(operand) > 1) demand(operand, user, wish);
    }
  }
}

bool Plan::runs(NodeId node) const {
  return marked_[graph_.op(node) == Op::End ? graph_.closed_range(node) : node];
}

size_t Plan::lay_out(LoopId loop) {
  size_t size = 0;
  for (const NodeId node : schedule_.loops[loop].body) {
    if (!runs(node)) continue;
    const Op op = graph_.op(node);
    positions_[node] = order_.size();
    order_.push_back(node);
    if (is_write(op)) writes_[graph_.storage(graph_.operand(node))].push_back(positions_[node]);
    size += op == Op::End ? lay_out(schedule_.loop_of(graph_, node)) : 1;
  }
  loop_ends_[loop] = order_.size() - 1;
  const NodeId range = schedule_.loops[loop].range;
  if (plain_ || loop == kTopLevel || graph_.axis(range) != Axis::Upcast) return size;
  const size_t unrolled = size * graph_.bits(graph_.operand(range));
  if (unrolled > kLargestUnrolled || copied_nodes_ + unrolled > kMostUnrolled) return size;
  unrolled_[loop] = true;
  copied_nodes_ += unrolled - size;
  return unrolled;
}

bool Plan::by_rows(NodeId reduce) const {
  if (plain_ || graph_.op(reduce) != Op::Reduce || graph_.is_scalar(reduce)) return false;
  const NodeId operand = graph_.operand(reduce);
  return graph_.shape(reduce).back() >= kVectorLanes && graph_.elements(operand) >= kLargeValue &&
         graph_.elements(reduce) <= INT32_MAX / 8 && (profiles_[operand].contiguous & 1) != 0;
}

Form Plan::choose_form(NodeId value) const {
  const Demand& wanted = demands_[value];
  const Profile& profile = profiles_[value];
  const Op op = graph_.op(value);
  const int64_t elements = graph_.elements(value);
  const auto stored_if = [](bool stored) { return stored ? Form::Stored : Form::Fused; };
  if (elements == 1) return Form::Scalar;
  if (op == Op::Param) return Form::Fused;
  if (op == Op::Load) return stored_if(is_overwritten(value));
  if (op == Op::Stage || wanted.depth >= 2 * kFusionDepth) return Form::Stored;
  if (op == Op::Stack) return choose_stack_form(value);
  if (op == Op::Reduce) return stored_if(wanted.repeated || (by_rows(value) && !wanted.written));
  const bool computes = (is_elementwise(op) && op != Op::Detach) || op == Op::Pad;
  const bool uniform = profile.footprint == 1 && profile.flat;
  const bool broadcast = uniform || (elements >= kLargeValue && elements / 4 > profile.footprint);
  if (!computes || (broadcast && profile.cost <= kCheapCost)) return Form::Fused;
  return stored_if(wanted.repeated || wanted.depth >= kFusionDepth);
}

Form Plan::choose_stack_form(NodeId stack) const {
  const Demand& wanted = demands_[stack];
  const Nodes parts = graph_.operands(stack);
  if (wanted.reader == kNoNode) return Form::Fused;
  const bool only_written = wanted.written && !wanted.repeated;
  const bool constant =
      std::ranges::all_of(parts, [&](NodeId part) { return graph_.op(part) == Op::Const; });
  if (only_written && !(constant && allows_loops_ && parts.size() > kShortStack))
    return Form::Fused;
  return constant ? Form::Table : Form::Stored;
}

bool Plan::is_overwritten(NodeId load) const {
  const Demand& wanted = demands_[load];
  const NodeId memory = graph_.operand(load);
  const auto writes = writes_.find(graph_.storage(memory));
  if (writes == writes_.end()) return false;
  const auto next = std::ranges::upper_bound(writes->second, positions_[load]);
  if (next == writes->second.end() || *next > wanted.until) return false;
  // An update in place reads each element just before it writes it.
  const NodeId store = order_[*next];
  return store != wanted.in_step_with || graph_.operand(store) != memory;
}

Plan::Demand Plan::passed_down(NodeId user) const {
  const Op op = graph_.op(user);
  Demand wish{user, op == Op::Store ? user : kNoNode, positions_[user], 0, false, true};
  if (op != Op::Store && form(user) == Form::Fused) wish = demands_[user];
  if (!is_elementwise(op)) wish.reader = user;
  const bool keeps_order = is_elementwise(op) || op == Op::Reshape || op == Op::Store;
  if (!keeps_order) wish.in_step_with = kNoNode;
  wish.written &= op == Op::Store || op == Op::Stage || op == Op::Stack || op == Op::Reshape;
  wish.repeated |=
      op == Op::Pad || (op == Op::Expand && !graph_.same_shape(user, graph_.operand(user)));
  ++wish.depth;
  return wish;
}

void Plan::demand(NodeId value, NodeId user, Demand wish) {
  if (graph_.op(user) == Op::Index && stacks_scalars(graph_, value) &&
      graph_.integer(graph_.operand(user, 1))) {
    return;
  }
  // A user in a deeper loop comes back for the value until that loop is over.
  for (LoopId loop = schedule_.place[user]; loop != schedule_.place[value] && loop != kTopLevel;
       loop = schedule_.loops[loop].parent) {
    wish.until = std::max(wish.until, loop_ends_[loop]);
    wish.in_step_with = kNoNode;
    wish.repeated = true;
  }
  Demand& wanted = demands_[value];
  if (wanted.reader != kNoNode) {
    if (wanted.in_step_with != wish.in_step_with) wish.in_step_with = kNoNode;
    wish.until = std::max(wish.until, wanted.until);
    wish.depth = std::max(wish.depth, wanted.depth);
    wish.repeated |=
        wanted.repeated || wanted.reader != wish.reader || graph_.op(user) == Op::Stack;
    wish.written &= wanted.written;
  }
  wanted = wish;
}

}  // namespace uir::lowering
