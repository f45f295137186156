// Rewrites of i32 division, shifts and sums. Whatever divides must first know that nothing wrapped.

#include "simplify/rewriter.hpp"

namespace uir {
namespace {

/// A longer sum is treated as one term, so that a long chain takes linear time.
constexpr size_t kMostTerms = 8;

}  // namespace

NodeId Rewriter::quotient(NodeId node) {
  const Op op = graph_.op(node);
  const NodeId a = graph_.operand(node, 0);
  const NodeId b = graph_.operand(node, 1);
  const bool never_by_zero = op == Op::Div || !bounds_(b).contains(0);
  if (never_by_zero && a == b) return filled(node, 1);
  if (never_by_zero && is(a, 0)) return a;
  if (bounds_(a).lo >= 0 && bounds_(a).hi < bounds_(b).lo) return filled(node, 0);

  const int32_t divisor = as_i32(uniform(b).value_or(0));
  if (divisor == 1 || divisor == -1) return make(Op::Mul, {a, b});
  if (divisor <= 0) return kNoNode;
  if (graph_.op(a) == op) {
    const int64_t both = int64_t{divisor} * as_i32(uniform(graph_.operand(a, 1)).value_or(0));
    if (both > 0 && both <= INT32_MAX) return make(op, {graph_.operand(a), filled(node, both)});
  }
  return split_multiple(node, divisor);
}

NodeId Rewriter::remainder(NodeId node) {
  const Op op = graph_.op(node);
  const NodeId a = graph_.operand(node, 0);
  const NodeId b = graph_.operand(node, 1);
  if (a == b || is(a, 0) || is(b, 1) || is(b, to_bits(-1))) return filled(node, 0);

  const Interval by = bounds_(b);
  const int64_t least = by.lo > 0 ? by.lo : -int64_t{by.hi};
  const bool unchanged = op == Op::Mod ? bounds_(a).within(1 - least, least - 1)
                                       : is(b, 0) || bounds_(a).within(0, by.lo - int64_t{1}) ||
                                             bounds_(a).within(by.hi + int64_t{1}, 0);
  if (unchanged) return a;
  if (graph_.op(a) == op && graph_.operand(a, 1) == b) return a;

  const int32_t divisor = as_i32(uniform(b).value_or(0));
  if (divisor <= 0) return kNoNode;
  if (graph_.op(a) == op) {
    const int32_t inner = as_i32(uniform(graph_.operand(a, 1)).value_or(0));
    if (inner > 0 && inner % divisor == 0) return make(op, {graph_.operand(a), b});
  }
  return split_multiple(node, divisor);
}

/// The quotient or remainder of `x * c + rest`, where the divisor divides c.
NodeId Rewriter::split_multiple(NodeId node, int32_t divisor) {
  const Op op = graph_.op(node);
  const NodeId dividend = graph_.operand(node);
  const bool is_sum = graph_.op(dividend) == Op::Add;
  if (bounds_(dividend) == Interval{}) return kNoNode;
  for (size_t side = 0; side < (is_sum ? 2 : 1); ++side) {
    const NodeId product = is_sum ? graph_.operand(dividend, side) : dividend;
    const NodeId rest = is_sum ? graph_.operand(dividend, 1 - side) : filled(node, 0);
    if (graph_.op(product) != Op::Mul || bounds_(product) == Interval{}) continue;
    const auto factor = uniform(graph_.operand(product, 1));
    const bool truncates = op == Op::Div || op == Op::Mod;
    const bool signs_mix = is_sum && (bounds_(product).lo < 0 || bounds_(rest).lo < 0);
    if (!factor || as_i32(*factor) % divisor != 0 || (truncates && signs_mix)) continue;

    const NodeId of_rest = make(op, {rest, graph_.operand(node, 1)});
    if (op == Op::Mod || op == Op::FloorMod) return of_rest;
    const NodeId scale = filled(node, to_bits(as_i32(*factor) / divisor));
    if (uniform(of_rest) || is(scale, 1)) {
      return make(Op::Add, {make(Op::Mul, {graph_.operand(product), scale}), of_rest});
    }
  }
  return kNoNode;
}

NodeId Rewriter::shift(NodeId node) {
  const NodeId a = graph_.operand(node, 0);
  const auto count = uniform(graph_.operand(node, 1));
  if (is(a, 0)) return a;
  return count ? make(Op::Mul, {a, filled(node, 1U << *count % 32)}) : kNoNode;
}

Rewriter::Sum Rewriter::as_sum(NodeId node) {
  if (const auto constant = uniform(node)) return {.constant = *constant};
  const auto known = sums_.find(node);
  return known == sums_.end() ? Sum{.terms = {{node, 1}}} : known->second;
}

NodeId Rewriter::regrouped(NodeId node) {
  const Op op = graph_.op(node);
  if (!regroup_sums_ || graph_.dtype(node) != DType::I32 || (op != Op::Add && op != Op::Mul)) {
    return kNoNode;
  }
  Sum sum = as_sum(graph_.operand(node, 0));
  const Sum other = as_sum(graph_.operand(node, 1));
  if (op == Op::Add) {
    sum.constant += other.constant;
    for (const auto& [term, coefficient] : other.terms) sum.terms[term] += coefficient;
  } else if (other.terms.empty()) {
    sum.constant *= other.constant;
    for (auto& [term, coefficient] : sum.terms) coefficient *= other.constant;
  } else {
    return kNoNode;
  }
  std::erase_if(sum.terms, [](const auto& entry) { return entry.second == 0; });
  if (sum.terms.empty()) return filled(node, sum.constant);
  if (sum.terms.size() > kMostTerms) return kNoNode;

  const size_t as_written = sum.ops + other.ops + 1;
  size_t flattened = sum.terms.size() - (sum.constant == 0 ? 1 : 0);
  for (const auto& [term, coefficient] : sum.terms) flattened += coefficient == 1 ? 0 : 1;
  NodeId total = kNoNode;
  if (flattened < as_written) {
    const auto accumulate = [&](NodeId part) {
      total = total == kNoNode ? part : graph_.make(Op::Add, {total, part});
    };
    for (const auto& [term, coefficient] : sum.terms) {
      accumulate(coefficient == 1 ? term : graph_.make(Op::Mul, {term, filled(node, coefficient)}));
    }
    if (sum.constant != 0) accumulate(filled(node, sum.constant));
  }
  sum.ops = std::min(flattened, as_written);
  if (flattened != 0) sums_[total == kNoNode ? node : total] = std::move(sum);
  return total;
}

}  // namespace uir
