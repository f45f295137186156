// Folding, and the identities of elementwise ops. Those on f32 hold for NaN, the infinities and
// both zeros, which is why there are so few.

#include "simplify/rewriter.hpp"

#include "elaborate/formula.hpp"
#include "ir/arithmetic.hpp"

namespace uir {
namespace {

/// How far one rewrite may lead to another.
constexpr size_t kDeepestRewrite = 64;

constexpr Bits kPlusInfinity = to_bits(scalar::kInfinity);
constexpr Bits kMinusInfinity = to_bits(-scalar::kInfinity);

}  // namespace

NodeId Rewriter::simplest(NodeId node) {
  const auto [known, fresh] = simplest_.try_emplace(node, node);
  if (!fresh || depth_ == kDeepestRewrite) return known->second;
  ++depth_;
  NodeId better = uniform(node) ? node : fold(node);
  if (better == kNoNode) better = rewrite(node);
  if (better == kNoNode) better = regrouped(node);
  --depth_;
  return better == kNoNode ? node : simplest_[node] = better;
}

std::optional<Bits> Rewriter::uniform(NodeId node) const {
  if (graph_.op(node) == Op::Expand) node = graph_.operand(node);
  return graph_.op(node) == Op::Const ? std::optional(graph_.bits(node)) : std::nullopt;
}

NodeId Rewriter::filled(NodeId like, Bits bits) {
  return Formula(graph_, graph_.shape(like)).constant(graph_.dtype(like), bits);
}

NodeId Rewriter::fold(NodeId node) {
  const DType dtype = graph_.dtype(node);
  if (dtype == DType::I8) return kNoNode;  // It has no literals.
  if (bounds_(node).is_point()) return filled(node, to_bits(bounds_(node).lo));
  if (!is_elementwise(graph_.op(node))) return kNoNode;
  std::vector<Bits> inputs;
  for (const NodeId operand : graph_.operands(node)) {
    if (!uniform(operand)) return kNoNode;
    inputs.push_back(*uniform(operand));
  }
  const DType from = graph_.dtype(graph_.operands(node).back());
  const auto result = compute(graph_.op(node), from, dtype, inputs);
  return result ? filled(node, *result) : kNoNode;
}

NodeId Rewriter::rewrite(NodeId node) {
  switch (graph_.op(node)) {
    case Op::Add:
    case Op::Mul:
    case Op::Max:
    case Op::Xor: return commutative(node);
    case Op::CmpLt: return comparison(node);
    case Op::Where: return selection(node);
    case Op::Cast:
    case Op::Bitcast:
    case Op::Truncate:
    case Op::Saturate: return conversion(node);
    case Op::Div:
    case Op::FloorDiv: return quotient(node);
    case Op::Mod:
    case Op::FloorMod: return remainder(node);
    case Op::Shl:
    case Op::WrapShl: return shift(node);
    case Op::Detach:
    case Op::Stage: return graph_.operand(node);
    case Op::Index: return element(node);
    case Op::Stack: return restacked(node);
    default: return is_movement(graph_.op(node)) ? movement(node) : kNoNode;
  }
}

NodeId Rewriter::commutative(NodeId node) {
  const Op op = graph_.op(node);
  const NodeId a = graph_.operand(node, 0);
  const NodeId b = graph_.operand(node, 1);
  // One order for both spellings, with a constant on the right.
  if (std::pair(uniform(a).has_value(), a) > std::pair(uniform(b).has_value(), b)) {
    return make(op, {b, a});
  }
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (const NodeId simpler = identity(op, x, y); simpler != kNoNode) return simpler;
  }
  if (graph_.op(a) != op || !uniform(b) || !uniform(graph_.operand(a, 1))) return kNoNode;
  // Of the f32 ops only `max` is associative; but a sign can go anywhere in a product.
  const bool sign =
      op == Op::Mul && (is(b, to_bits(-1.0F)) || is(graph_.operand(a, 1), to_bits(-1.0F)));
  if (graph_.dtype(node) == DType::F32 && op != Op::Max && !sign) return kNoNode;
  return make(op, {graph_.operand(a, 0), make(op, {graph_.operand(a, 1), b})});
}

NodeId Rewriter::identity(Op op, NodeId a, NodeId b) {
  const DType dtype = graph_.dtype(a);
  const bool repeats =
      graph_.op(a) == op && (graph_.operand(a, 0) == b || graph_.operand(a, 1) == b);
  if (op == Op::Xor) {
    if (a == b) return filled(a, 0);
    if (repeats) return graph_.operand(a, graph_.operand(a, 0) == b ? 1 : 0);
  } else if ((op == Op::Max || dtype == DType::Bool) && (a == b || repeats)) {
    return a;
  }
  if (dtype != DType::F32) {
    if (op == Op::Max) return bounds_(a).lo >= bounds_(b).hi ? a : kNoNode;
    return is(b, op == Op::Mul ? 1 : 0) ? a : kNoNode;
  }
  if (is_nan(uniform(b).value_or(0))) return b;
  if (op == Op::Max) return is(b, kMinusInfinity) ? a : kNoNode;
  return is(b, to_bits(op == Op::Add ? -0.0F : 1.0F)) ? a : kNoNode;
}

NodeId Rewriter::comparison(NodeId node) {
  const NodeId a = graph_.operand(node, 0);
  const NodeId b = graph_.operand(node, 1);
  bool never = a == b;
  never |= graph_.op(a) == Op::Max && (graph_.operand(a, 0) == b || graph_.operand(a, 1) == b);
  if (graph_.dtype(a) == DType::F32) {
    never |= is(a, kPlusInfinity) || is(b, kMinusInfinity) || is_nan(uniform(a).value_or(0)) ||
             is_nan(uniform(b).value_or(0));
  } else if (is(a, 0) && bounds_(b).lo >= 0) {
    return simplest(graph_.convert(Op::Cast, b, DType::Bool));
  }
  return never ? filled(node, 0) : kNoNode;
}

NodeId Rewriter::selection(NodeId node) {
  const NodeId condition = graph_.operand(node, 0);
  const NodeId a = graph_.operand(node, 1);
  const NodeId b = graph_.operand(node, 2);
  const DType dtype = graph_.dtype(node);
  if (a == b || is(condition, 1)) return a;
  if (is(condition, 0)) return b;
  if (graph_.op(condition) == Op::Xor && is(graph_.operand(condition, 1), 1)) {
    return make(Op::Where, {graph_.operand(condition, 0), b, a});
  }
  const auto given = [&](NodeId side, bool truth) {
    if (side == condition) return filled(side, to_bits(truth));
    const bool asks_again = graph_.op(side) == Op::Where && graph_.operand(side) == condition;
    return asks_again ? graph_.operand(side, truth ? 1 : 2) : side;
  };
  if (given(a, true) != a || given(b, false) != b) {
    return make(Op::Where, {condition, given(a, true), given(b, false)});
  }
  if (is(a, dtype == DType::F32 ? to_bits(1.0F) : 1) && is(b, 0)) {
    return simplest(graph_.convert(Op::Cast, condition, dtype));
  }
  if (dtype == DType::Bool && is(a, 0) && is(b, 1)) return make(Op::Xor, {condition, b});
  const bool picks_larger = graph_.op(condition) == Op::CmpLt && dtype == DType::I32 &&
                            graph_.operand(condition, 0) == b && graph_.operand(condition, 1) == a;
  return picks_larger ? make(Op::Max, {a, b}) : kNoNode;
}

NodeId Rewriter::conversion(NodeId node) {
  const NodeId x = graph_.operand(node);
  const DType to = graph_.dtype(node);
  const DType via = graph_.dtype(x);
  if (via == to) return x;
  if (graph_.op(node) == Op::Bitcast) {
    // Not the other way round: going through f32 loses a NaN's payload.
    return graph_.op(x) == Op::Bitcast && to == DType::F32 ? graph_.operand(x) : kNoNode;
  }
  if (graph_.op(x) != Op::Cast) return kNoNode;
  const NodeId source = graph_.operand(x);
  const DType from = graph_.dtype(source);
  if (from == DType::F32 || (to == DType::I8 && from == DType::Bool)) return kNoNode;
  constexpr int32_t kExactInF32 = 1 << 24;
  const Interval kept =
      via == DType::F32 ? Interval{-kExactInF32, kExactInF32} : Interval::whole(via);
  const bool lossless =
      bounds_(source).within(kept.lo, kept.hi) || (via == DType::F32 && to == DType::Bool);
  return lossless ? simplest(graph_.convert(Op::Cast, source, to)) : kNoNode;
}

}  // namespace uir
