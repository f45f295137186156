#include "simplify/bounds.hpp"

#include <bit>

namespace uir {
namespace {

Interval clipped(int64_t lo, int64_t hi) {
  return {static_cast<int32_t>(std::max<int64_t>(lo, INT32_MIN)),
          static_cast<int32_t>(std::min<int64_t>(hi, INT32_MAX))};
}

int64_t magnitude(Interval x) { return std::max(-int64_t{x.lo}, int64_t{x.hi}); }

/// A truncated remainder has the dividend's sign, and is smaller than either operand.
Interval remainders(Interval x, Interval y) {
  const int64_t most = std::max<int64_t>(magnitude(y) - 1, 0);
  return clipped(std::clamp<int64_t>(x.lo, -most, 0), std::clamp<int64_t>(x.hi, 0, most));
}

}  // namespace

Interval Bounds::operator()(NodeId node) {
  while (known_.size() <= node) known_.push_back(derive(known_.size()));
  return known_[node];
}

Interval Bounds::derive(NodeId node) const {
  const Interval proved = derive_interval(graph_, node, Dialect::Official, known_);
  const Nodes operands = graph_.operands(node);
  if (graph_.dtype(node) == DType::F32 || operands.empty()) return proved;
  const Interval x = known_[operands.front()];
  const Interval y = known_[operands.back()];
  switch (graph_.op(node)) {
    case Op::Mod: return remainders(x, y);
    case Op::FloorMod: return y.lo > 0 && !y.is_point() ? Interval{0, y.hi - 1} : proved;
    case Op::Shl: {
      const int64_t least = int64_t{1} << std::clamp(y.lo, 0, 31);
      const int64_t most = int64_t{1} << std::clamp(y.hi, 0, 31);
      const auto [lo, hi] = std::minmax({x.lo * least, x.lo * most, x.hi * least, x.hi * most});
      return proved.contains(lo) && proved.contains(hi) ? clipped(lo, hi) : proved;
    }
    case Op::Xor:
      if (proved.is_point() || x.lo < 0 || y.lo < 0) return proved;
      return clipped(0, std::bit_ceil(static_cast<uint64_t>(x.hi | y.hi) + 1) - 1);
    case Op::Pad: return x.hull({0, 0});
    case Op::Reduce: return graph_.fold(node) == Op::Max ? x : proved;
    default: return is_movement(graph_.op(node)) ? x : proved;
  }
}

}  // namespace uir
