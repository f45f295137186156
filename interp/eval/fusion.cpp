#include "eval/fusion.hpp"

#include <algorithm>

#include "ir/arithmetic.hpp"

namespace uir::eval {
namespace {

constexpr uint32_t kDeepestChain = 128;
constexpr uint32_t kMostRecomputedOps = 256;

// Who asks for a node's elements: one node, which asks for each at most once, or one of these.
constexpr NodeId kNobody = kNoNode;
constexpr NodeId kSeveralUsers = kNoNode - 1;
constexpr NodeId kRepeatedly = kNoNode - 2;  // By an expand, or from inside a loop.

/// What it takes to compute a node's elements from stored ones.
struct Formula {
  uint32_t depth = 0;
  uint32_t ops = 0;
  int64_t inputs = 1;  ///< About how many stored elements it reads.
};

/// Whether its elements are some of its first operand's.
bool only_moves(Op op) {
  return op == Op::Index || op == Op::Stage || op == Op::Force ||
         (is_movement(op) && op != Op::Pad);
}

std::vector<NodeId> find_demand(const Graph& graph, const Schedule& schedule,
                                const std::vector<bool>& executed) {
  std::vector<NodeId> demand(graph.size(), kNobody);
  const auto ask = [&](NodeId node, NodeId asker) {
    NodeId& known = demand[node];
    if (known == kNobody || asker == kRepeatedly) {
      known = asker;
    } else if (known != asker && known != kRepeatedly) {
      known = kSeveralUsers;
    }
  };
  for (NodeId user = graph.size(); user-- > 0;) {
    if (!executed[user]) continue;
    const Op op = graph.op(user);
    const bool is_shared = demand[user] == kSeveralUsers || demand[user] == kRepeatedly;
    const bool passes_on = is_shared ? only_moves(op) : is_elementwise(op);
    const NodeId asker = passes_on && demand[user] != kNobody ? demand[user] : user;
    for (const NodeId operand : graph.operands(user)) {
      if (graph.is_scalar(operand)) continue;
      const bool grows = op == Op::Expand && !graph.same_shape(user, operand);
      ask(operand, grows || schedule.place[user] != schedule.place[operand] ? kRepeatedly : asker);
    }
    if (const NodeId checked = operand_to_check(graph, user); checked != kNoNode) {
      ask(checked, kSeveralUsers);
    }
  }
  return demand;
}

bool should_fuse(const Graph& graph, NodeId node, NodeId demand, const Formula& formula) {
  const Op op = graph.op(node);
  if (formula.depth > kDeepestChain) return false;
  if (only_moves(op)) return true;
  if (is_elementwise(op) && demand != kSeveralUsers && demand != kRepeatedly) return true;
  if (!is_elementwise(op) && op != Op::Pad && op != Op::Stack) return false;
  // Something large that is made from little, such as an outer product, is better recomputed.
  const int64_t elements = graph.elements(node);
  const int64_t large = int64_t{1} << (demand == kRepeatedly ? 26 : 20);
  return elements > large && elements / 8 > formula.inputs && formula.ops <= kMostRecomputedOps;
}

std::vector<bool> find_fused(const Graph& graph, const Schedule& schedule,
                             const std::vector<bool>& executed, NodeId kept) {
  const std::vector<NodeId> demand = find_demand(graph, schedule, executed);
  std::vector<bool> fused(graph.size());
  std::vector<Formula> formulas(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (!executed[node] || graph.is_scalar(node) || !is_value(graph.op(node))) continue;
    const int64_t elements = graph.elements(node);
    Formula formula{1, 1, 0};
    for (const NodeId operand : graph.operands(node)) {
      const Formula& part = formulas[operand];
      formula.depth = std::max(formula.depth, part.depth + 1);
      formula.ops = std::min(formula.ops + part.ops, kMostRecomputedOps + 1);
      formula.inputs += std::min(part.inputs, elements - formula.inputs);
    }
    // In a loop, only what needs no coordinates: see Translator::compute.
    const bool is_flat_slice =
        graph.op(node) == Op::Index || (graph.op(node) == Op::Shrink && graph.rank(node) == 1);
    fused[node] = node != kept && (schedule.place[node] == kTopLevel || is_flat_slice) &&
                  should_fuse(graph, node, demand[node], formula);
    formulas[node] = fused[node] ? formula : Formula{0, 0, elements};
  }
  return fused;
}

}  // namespace

Fusion plan_fusion(const Graph& graph, const Schedule& schedule, const std::vector<bool>& executed,
                   NodeId kept) {
  Fusion fusion{find_fused(graph, schedule, executed, kept), std::vector<uint32_t>(graph.size())};

  std::vector<uint32_t> position(graph.size());
  const std::vector<NodeId>& top = schedule.loops[kTopLevel].body;
  for (uint32_t at = 0; at < top.size(); ++at) position[top[at]] = at;
  for (LoopId id = kTopLevel + 1; id < schedule.loops.size(); ++id) {
    const Loop& loop = schedule.loops[id];
    for (const NodeId node : loop.body) position[node] = position[loop.end];
  }

  for (NodeId user = graph.size(); user-- > 0;) {
    if (!executed[user]) continue;
    const uint32_t reads_at =
        std::max(position[user], fusion.fused[user] ? fusion.last_use[user] : 0);
    for (const NodeId operand : graph.operands(user)) {
      fusion.last_use[operand] = std::max(fusion.last_use[operand], reads_at);
    }
  }
  return fusion;
}

NodeId operand_to_check(const Graph& graph, NodeId node) {
  const Op op = graph.op(node);
  if (!can_fail(op)) return kNoNode;
  const NodeId operand = graph.operands(node).back();
  if (op == Op::Truncate) return operand;
  const bool is_spread = graph.op(operand) == Op::Expand;
  const Interval values = graph.interval(is_spread ? graph.operand(operand) : operand);
  const bool is_safe = op == Op::Shl ? values.within(0, 31) : !values.contains(0);
  return is_safe ? kNoNode : operand;
}

}  // namespace uir::eval
