#include "grade/slips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace uir {
namespace {

/// A fold is written out term by term, so longer ones are left as they are.
constexpr int64_t kMostTerms = 4096;

using Terms = std::vector<NodeId>;
using Combine = std::function<NodeId(NodeId, NodeId)>;

NodeId copy_node(const Graph& from, NodeId id, Graph& to, Nodes operands) {
  const Op op = from.op(id);
  switch (op) {
    case Op::Const: return to.constant(from.dtype(id), from.bits(id));
    case Op::Param:
      return to.param(from.slot(id), from.dtype(id), from.shape(id), from.param_limits(id));
    case Op::Buffer: return to.buffer(from.slot(id), from.dtype(id), from.elements(id), {});
    case Op::Alloc: return to.alloc(from.dtype(id), from.elements(id));
    case Op::Range: return to.range(operands[0], from.axis(id));
    case Op::Cast:
    case Op::Bitcast: return to.convert(op, operands[0], from.dtype(id));
    case Op::Truncate:
    case Op::Saturate: return to.convert(Op::Cast, operands[0], from.dtype(id));
    case Op::Reshape:
    case Op::Expand:
    case Op::Shrink:
    case Op::View: return to.make(op, operands, from.shape(id));
    case Op::Permute:
    case Op::Pad:
    case Op::Mma: return to.make(op, operands, from.list(id));
    case Op::Reduce: return to.reduce(operands[0], from.fold(id), from.popped(id));
    default: return to.make(op, operands);
  }
}

/// What a reduce folds, in order; nothing if there are too many.
Terms terms_of(Graph& graph, NodeId reduce) {
  const NodeId x = graph.operand(reduce);
  const int64_t count = graph.elements(x) / graph.elements(reduce);
  if (count > kMostTerms) return {};
  std::vector<int64_t> shape{count};
  shape.insert(shape.end(), graph.shape(reduce).begin(), graph.shape(reduce).end());
  const NodeId rows = graph.make(Op::Reshape, x, shape);
  Terms terms;
  for (int32_t k = 0; k < count; ++k)
    terms.push_back(graph.make(Op::Index, {rows, graph.constant(k)}));
  return terms;
}

NodeId fold_left(const Terms& terms, const Combine& combine) {
  NodeId total = terms.front();
  for (size_t k = 1; k < terms.size(); ++k) total = combine(total, terms[k]);
  return total;
}

NodeId fold_right(const Terms& terms, const Combine& combine) {
  return fold_left({terms.rbegin(), terms.rend()}, combine);
}

NodeId fold_pairwise(const Terms& terms, const Combine& combine) {
  Terms level = terms;
  for (size_t width = 1; width < level.size(); width *= 2) {
    for (size_t k = 0; k + width < level.size(); k += 2 * width) {
      level[k] = combine(level[k], level[k + width]);
    }
  }
  return level.front();
}

template <size_t kLanes>
NodeId fold_in_lanes(const Terms& terms, const Combine& combine) {
  Terms lanes(terms.begin(), terms.begin() + std::min(kLanes, terms.size()));
  for (size_t k = kLanes; k < terms.size(); ++k) {
    lanes[k % kLanes] = combine(lanes[k % kLanes], terms[k]);
  }
  return fold_left(lanes, combine);
}

bool is_rounding_fold(const Graph& graph, NodeId id) {
  return graph.op(id) == Op::Reduce && graph.dtype(id) == DType::F32 && graph.fold(id) != Op::Max;
}

Slip fold_order(std::string_view how, NodeId (*fold)(const Terms&, const Combine&)) {
  return {
      "fold-order", fmt::format("`reduce` folds {}. It must go left to right, one by one", how),
      [fold](Graph& graph, NodeId id, NodeId /*original*/) {
        const Terms terms = is_rounding_fold(graph, id) ? terms_of(graph, id) : Terms();
        if (terms.empty()) return id;
        return fold(terms, [&](NodeId a, NodeId b) { return graph.make(graph.fold(id), {a, b}); });
      }};
}

NodeId fold_column_major(Graph& graph, NodeId id, NodeId /*original*/) {
  if (!is_rounding_fold(graph, id) || graph.popped(id) < 2) return id;
  const auto popped = static_cast<int64_t>(graph.popped(id));
  std::vector<int64_t> order(graph.rank(graph.operand(id)));
  for (int64_t axis = 0; axis < std::ssize(order); ++axis) {
    order[axis] = axis < popped ? popped - 1 - axis : axis;
  }
  return graph.reduce(graph.make(Op::Permute, graph.operand(id), order), graph.fold(id), popped);
}

NodeId fold_from_zero(Graph& graph, NodeId id, NodeId /*original*/) {
  if (graph.op(id) != Op::Reduce) return id;
  NodeId zero = graph.constant(graph.dtype(id), 0);
  if (!graph.is_scalar(id)) zero = graph.make(Op::Expand, zero, graph.shape(id));
  return graph.make(graph.fold(id), {zero, id});
}

NodeId greater_or_right(Graph& graph, NodeId a, NodeId b) {
  return graph.make(Op::Where, {graph.make(Op::CmpLt, {b, a}), a, b});
}

NodeId greater_or_left(Graph& graph, NodeId a, NodeId b) { return greater_or_right(graph, b, a); }

/// The two one-sided forms each drop a NaN on one side, so together they drop it on either.
NodeId greater_number(Graph& graph, NodeId a, NodeId b) {
  NodeId lowest = graph.constant(-std::numeric_limits<float>::infinity());
  if (!graph.is_scalar(a)) lowest = graph.make(Op::Expand, lowest, graph.shape(a));
  const NodeId a_is_a_number = graph.make(Op::CmpLt, {lowest, a});
  return graph.make(Op::Where, {a_is_a_number, greater_or_left(graph, a, b), b});
}

Slip max_as(std::string_view c, NodeId (*maximum)(Graph&, NodeId, NodeId)) {
  return {"nan-in-max", fmt::format("`max` is `{}`. It must give NaN if either side is NaN", c),
          [maximum](Graph& graph, NodeId id, NodeId /*original*/) {
            if (graph.dtype(id) != DType::F32) return id;
            const Combine combine = [&](NodeId a, NodeId b) { return maximum(graph, a, b); };
            if (graph.op(id) == Op::Max) return combine(graph.operand(id, 0), graph.operand(id, 1));
            const bool folds_max = graph.op(id) == Op::Reduce && graph.fold(id) == Op::Max;
            const Terms terms = folds_max ? terms_of(graph, id) : Terms();
            return terms.empty() ? id : fold_left(terms, combine);
          }};
}

/// Marks what offsets and positions are made of. The evaluator trusts the proofs about them.
std::vector<bool> addressing(const Graph& graph) {
  std::vector<NodeId> offsets;
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Op op = graph.op(id);
    if (op != Op::View && op != Op::Shrink && op != Op::Index) continue;
    offsets.insert(offsets.end(), graph.operands(id).begin() + 1, graph.operands(id).end());
  }
  return reachable(graph, offsets);
}

NodeId round_the_other_way(Graph& graph, NodeId id) {
  constexpr std::array kPairs{std::pair{Op::Div, Op::FloorDiv}, std::pair{Op::Mod, Op::FloorMod}};
  for (const auto& [truncating, flooring] : kPairs) {
    if (graph.op(id) != truncating && graph.op(id) != flooring) continue;
    return graph.make(graph.op(id) == truncating ? flooring : truncating,
                      {graph.operand(id, 0), graph.operand(id, 1)});
  }
  return id;
}

/// A user that stands where the load would stand by its ranges pins it there.
Slip hoisting(const Program& program, const std::vector<NodeId>& loads) {
  const std::string which =
      loads.size() > 1
          ? "the loads of its accumulators run"
          : fmt::format("{} (line {}) runs", program.describe(loads[0]), program.line_of(loads[0]));
  return {
      "hoisted-accumulator",
      which + " once, before the loop. The loop stores there, so each iteration must load again",
      [loads](Graph& graph, NodeId id, NodeId original) {
        return std::ranges::binary_search(loads, original) ? graph.make(Op::Detach, {id}) : id;
      }};
}

void add_hoistings(const Program& program, std::vector<Slip>& slips) {
  constexpr size_t kMostAlone = 8;
  std::vector<NodeId> loads;
  for (const auto& [load, natural_place] : program.schedule.sunk) loads.push_back(load);
  std::ranges::sort(loads);
  for (size_t k = 0; k < std::min(loads.size(), kMostAlone); ++k) {
    slips.push_back(hoisting(program, {loads[k]}));
  }
  if (loads.size() > 1) slips.push_back(hoisting(program, loads));
}

}  // namespace

std::vector<Slip> slips_for(const Program& program) {
  std::vector<Slip> slips{
      {"starting-value", "`reduce` starts from zero. It must start from the first element",
       fold_from_zero},
      max_as("fmaxf(a, b)", greater_number),
      max_as("a > b ? a : b", greater_or_right),
      max_as("a < b ? b : a", greater_or_left),
      fold_order("from the right", fold_right),
      fold_order("pairwise, as a tree", fold_pairwise),
      fold_order("into 2 partial results", fold_in_lanes<2>),
      fold_order("into 4 partial results", fold_in_lanes<4>),
      fold_order("into 8 partial results", fold_in_lanes<8>),
      {"fold-order", "`reduce` walks its axes in column-major order. It must be row-major",
       fold_column_major},
      {"division-rounding",
       program.dialect() == Dialect::Draft
           ? "`div` and `mod` round down. They must truncate, as C's do"
           : "`div` and `mod` truncate, as C's do. They must round down",
       [proved = addressing(program.graph)](Graph& graph, NodeId id, NodeId original) {
         return proved[original] ? id : round_the_other_way(graph, id);
       }}};
  add_hoistings(program, slips);
  return slips;
}

std::optional<Program> rewritten(const Program& program, const Slip& slip) {
  const Graph& from = program.graph;
  Graph graph(from.dialect(), from.limits());
  std::vector<NodeId> copies(from.size(), kNoNode);
  bool applied = false;
  std::vector<NodeId> operands;
  for (NodeId id = 0; id < from.size(); ++id) {
    if (program.schedule.place[id] == kNowhere) continue;
    operands.clear();
    for (const NodeId operand : from.operands(id)) operands.push_back(copies[operand]);
    graph.set_binding(from.origin(id).binding);
    const NodeId copy = copy_node(from, id, graph, operands);
    copies[id] = slip.replace(graph, copy, id);
    applied = applied || copies[id] != copy;
  }
  if (!applied) return std::nullopt;
  std::vector<Binding> bindings = program.bindings;
  for (Binding& binding : bindings) {
    const NodeId scheduled = program.schedule.resolve(binding.node);
    binding.node = scheduled == kNoNode ? graph.constant(0) : copies[scheduled];
  }
  return schedule_module({program.source, std::move(graph), std::move(bindings)},
                         {.limits = from.limits()});
}

}  // namespace uir
