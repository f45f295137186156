#include "stencil/code.hpp"

#include <algorithm>

#include "ir/arithmetic.hpp"

namespace uir::stencil {

NodeId Code::apply(Op op, std::initializer_list<NodeId> operands) {
  if (std::ranges::all_of(operands, [&](NodeId operand) { return is_constant(operand); })) {
    std::vector<Bits> bits;
    for (const NodeId operand : operands) bits.push_back(graph.bits(operand));
    const DType from = graph.dtype(*std::rbegin(operands));
    const DType to = op == Op::CmpLt ? DType::Bool : from;
    if (const auto result = compute(op, from, to, bits)) return graph.constant(to, *result);
  }
  return graph.make(op, operands);
}

NodeId Code::cast(NodeId x, DType dtype) {
  const DType from = graph.dtype(x);
  if (from == dtype) return x;
  if (is_constant(x)) {
    const Bits bits = graph.bits(x);
    const Op op = from == DType::F32 && dtype == DType::I32 ? Op::Truncate : Op::Cast;
    if (const auto result = compute(op, from, dtype, {&bits, 1})) {
      return graph.constant(dtype, *result);
    }
  }
  return graph.convert(Op::Cast, x, dtype);
}

Code::Affine Code::split(NodeId integer) const {
  if (const auto value = graph.integer(integer)) return {kNoNode, *value};
  if (graph.op(integer) == Op::Add) {
    if (const auto offset = graph.integer(graph.operand(integer, 1))) {
      return {graph.operand(integer, 0), *offset};
    }
  }
  return {integer, 0};
}

NodeId Code::join(NodeId base, NodeId offset) {
  if (base == kNoNode) return offset;
  return graph.integer(offset) == 0 ? base : apply(Op::Add, {base, offset});
}

NodeId Code::add(NodeId a, NodeId b) {
  if (graph.dtype(a) == DType::F32) return apply(Op::Add, {a, b});
  const Affine left = split(a);
  const Affine right = split(b);
  const bool two_bases = left.base != kNoNode && right.base != kNoNode;
  const NodeId base =
      two_bases ? apply(Op::Add, {left.base, right.base}) : std::min(left.base, right.base);
  return join(base, integer(int64_t{left.offset} + right.offset));
}

NodeId Code::multiply(NodeId a, NodeId b) {
  if (graph.integer(a)) std::swap(a, b);
  const std::optional<int32_t> factor = graph.integer(b);
  if (!factor) return apply(Op::Mul, {a, b});
  const auto [base, offset] = split(a);
  if (base != kNoNode && graph.op(base) == Op::Mul) {
    if (const auto inner = graph.integer(graph.operand(base, 1))) {
      const NodeId product = multiply(graph.operand(base, 0), integer(int64_t{*inner} * *factor));
      return join(product, integer(int64_t{offset} * *factor));
    }
  }
  const NodeId scaled = base == kNoNode || factor == 1 ? base : apply(Op::Mul, {base, b});
  return join(scaled, integer(int64_t{offset} * *factor));
}

NodeId Code::negate(NodeId x) { return multiply(x, cast(integer(-1), graph.dtype(x))); }

NodeId Code::less(NodeId a, NodeId b) {
  if (graph.dtype(a) == DType::I32) {
    if (graph.interval(a).hi < graph.interval(b).lo) return truth(true);
    if (graph.interval(a).lo >= graph.interval(b).hi) return truth(false);
  }
  return apply(Op::CmpLt, {a, b});
}

NodeId Code::minimum(NodeId a, NodeId b) {
  const auto mirrored = [&](NodeId x, NodeId y) {
    const NodeId left = negate(x);
    return negate(maximum(left, negate(y)));
  };
  if (graph.dtype(a) == DType::F32) return mirrored(a, b);
  // INT32_MIN has no mirror image. A `where` over a `cmplt` would be shorter, but would hide the
  // result's upper bound from the prover.
  const NodeId least = integer(INT32_MIN + 1);
  NodeId lowest = truth(false);
  for (NodeId* side : {&a, &b}) {
    const NodeId below = less(*side, least);
    lowest = either(lowest, below);
    if (!is(below, false)) *side = maximum(*side, least);
  }
  const NodeId smaller = mirrored(a, b);
  return where(lowest, integer(INT32_MIN), smaller);
}

NodeId Code::clamp(NodeId x, int64_t last) {
  if (graph.interval(x).lo < 0) x = maximum(x, integer(0));
  return graph.interval(x).hi > last ? minimum(x, integer(last)) : x;
}

NodeId Code::where(NodeId condition, NodeId then, NodeId otherwise) {
  if (is_constant(condition)) return is(condition, true) ? then : otherwise;
  if (then == otherwise) return then;
  if (then == truth(true) && otherwise == truth(false)) return condition;
  return graph.make(Op::Where, {condition, then, otherwise});
}

NodeId Code::negation(NodeId condition) {
  const bool negated = graph.op(condition) == Op::Xor && is(graph.operand(condition, 1), true);
  return negated ? graph.operand(condition, 0) : apply(Op::Xor, {condition, truth(true)});
}

bool Code::varies_with(NodeId node, NodeId index) const {
  return std::ranges::any_of(graph.open_ranges(index),
                             [&](NodeId range) { return graph.has_open(node, range); });
}

NodeId Code::name(NodeId node, std::string_view text) {
  if (!is_constant(node)) names.try_emplace(node, text);
  return node;
}

}  // namespace uir::stencil
