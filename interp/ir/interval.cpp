// The provers. Each is exactly its dialect's: a stronger one would accept what the course rejects.

#include "ir/interval.hpp"

#include <fmt/format.h>

#include <initializer_list>

#include "ir/graph.hpp"
#include "ir/scalar.hpp"

namespace uir {
namespace {

/// The hull of unwrapped results, or the whole dtype if they leave it.
Interval fit(DType dtype, std::initializer_list<int64_t> results) {
  const auto [lo, hi] = std::minmax(results);
  if (dtype == DType::Bool) return {lo > 0 || hi < 0 ? 1 : 0, lo == 0 && hi == 0 ? 0 : 1};
  const Interval whole = Interval::whole(dtype);
  if (!whole.contains(lo) || !whole.contains(hi)) return whole;
  return {static_cast<int32_t>(lo), static_cast<int32_t>(hi)};
}

struct Prover {
  const Graph& graph;
  bool official;
  std::span<const Interval> known;  ///< If not empty, it stands in for the graph's intervals.

  Interval of(NodeId id) const { return known.empty() ? graph.interval(id) : known[id]; }
  Interval hull_of(Nodes nodes) const {
    Interval hull = of(nodes.front());
    for (const NodeId node : nodes) hull = hull.hull(of(node));
    return hull;
  }
  Interval binary(NodeId id) const;
  Interval derive(NodeId id) const;
};

int64_t unwrapped_floor_quotient(int32_t a, int32_t b) {
  return b == -1 ? -int64_t{a} : scalar::floor_divide(a, b);
}

Interval floor_remainders(Interval x, int32_t divisor) {
  if (divisor == 0) return x;
  if (unwrapped_floor_quotient(x.lo, divisor) == unwrapped_floor_quotient(x.hi, divisor)) {
    return fit(DType::I32,
               {scalar::floor_remainder(x.lo, divisor), scalar::floor_remainder(x.hi, divisor)});
  }
  return divisor > 0 ? Interval{0, divisor - 1} : Interval{divisor + 1, 0};
}

Interval shifted(Interval x, Interval count) {
  const uint32_t first = to_bits(count.lo) % 32;
  const bool wraps = first + (int64_t{count.hi} - count.lo) > 31;
  const int64_t least = int64_t{1} << (wraps ? 0 : first);
  const int64_t most = int64_t{1} << (wraps ? 31 : to_bits(count.hi) % 32);
  return fit(DType::I32, {x.lo * least, x.lo * most, x.hi * least, x.hi * most});
}

/// For an op on two operands in [a, b] and [c, d].
Interval Prover::binary(NodeId id) const {
  const DType dtype = graph.dtype(id);
  const Interval x = of(graph.operand(id, 0));
  const Interval y = of(graph.operand(id, 1));
  const int64_t a = x.lo;
  const int64_t b = x.hi;
  const int64_t c = y.lo;
  const int64_t d = y.hi;
  switch (graph.op(id)) {
    case Op::Add: return fit(dtype, {a + c, b + d});
    case Op::Mul: return fit(dtype, {a * c, a * d, b * c, b * d});
    case Op::Max: return fit(dtype, {std::max(a, c), std::max(b, d)});
    case Op::Div:
      if (!y.contains(0)) return fit(dtype, {a / c, a / d, b / c, b / d});
      break;
    case Op::Mod:
      if (graph.op(graph.operand(id, 1)) != Op::Const || c <= 0) break;
      return a >= 0 ? fit(dtype, {0, std::min(c - 1, b)}) : fit(dtype, {1 - c, c - 1});
    case Op::FloorDiv:
      if (!y.is_point()) break;
      return fit(dtype,
                 {unwrapped_floor_quotient(x.lo, y.lo), unwrapped_floor_quotient(x.hi, y.lo)});
    case Op::FloorMod:
      if (y.is_point()) return floor_remainders(x, y.lo);
      break;
    case Op::WrapShl: return shifted(x, y);
    case Op::Xor:
      if (official && x.is_point() && y.is_point()) return fit(dtype, {a ^ c});
      break;
    case Op::CmpLt:
      if (!official || graph.dtype(graph.operand(id)) == DType::F32) break;
      return {b < c ? 1 : 0, a >= d ? 0 : 1};
    default: break;
  }
  return Interval::whole(dtype);
}

Interval Prover::derive(NodeId id) const {
  const DType dtype = graph.dtype(id);
  const Interval whole = Interval::whole(dtype);
  if (dtype == DType::F32 || dtype == DType::Void) return whole;

  const Nodes operands = graph.operands(id);
  const Interval first = operands.empty() ? whole : of(operands[0]);
  switch (graph.op(id)) {
    case Op::Const: return {as_i32(graph.bits(id)), as_i32(graph.bits(id))};
    case Op::Param: return graph.param_limits(id).value_or(whole);
    case Op::Range: return {0, std::max(first.hi, 1) - 1};
    case Op::Call: return official ? first : whole;
    case Op::Stack: return official ? hull_of(operands) : whole;
    case Op::Index:
      if (official) return first;
      return graph.op(operands[0]) == Op::Stack ? hull_of(graph.operands(operands[0])) : whole;
    case Op::Where:
      if (official && first.is_point()) return of(operands[first.lo != 0 ? 1 : 2]);
      return hull_of(operands.subspan(1));
    case Op::Cast:
      if (graph.dtype(operands[0]) == DType::F32) return whole;
      if (official) return fit(dtype, {first.lo, first.hi});
      return graph.dtype(operands[0]) == DType::Bool ? Interval{0, 1} : whole;
    default: return is_elementwise(graph.op(id)) && operands.size() == 2 ? binary(id) : whole;
  }
}

}  // namespace

std::string Interval::text() const { return fmt::format("[{}, {}]", lo, hi); }

Interval derive_interval(const Graph& graph, NodeId id, Dialect rules,
                         std::span<const Interval> known) {
  return Prover{graph, rules == Dialect::Official, known}.derive(id);
}

}  // namespace uir
