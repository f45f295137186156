#include "lower/bounds.hpp"

#include <algorithm>
#include <functional>

namespace uir::lowering {
namespace {

template <class Combine>
Bounds corners(Bounds a, Bounds b, Combine combine) {
  const auto [lo, hi] = std::minmax(
      {combine(a.lo, b.lo), combine(a.lo, b.hi), combine(a.hi, b.lo), combine(a.hi, b.hi)});
  return {lo, hi};
}

}  // namespace

Bounds bounds_of(kernel::BinOp op, Bounds a, Bounds b) {
  using enum kernel::BinOp;
  const bool positive = b.lo > 0;
  switch (op) {
    case Add: return {a.lo + b.lo, a.hi + b.hi};
    case Sub: return {a.lo - b.hi, a.hi - b.lo};
    case Mul: return corners(a, b, std::multiplies<>());
    case Min: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case Max: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    case Div: return positive ? corners(a, b, std::divides<>()) : Bounds{};
    case Mod: return positive ? Bounds{a.lo < 0 ? 1 - b.hi : 0, b.hi - 1} : Bounds{};
    case FloorMod: return positive ? Bounds{0, b.hi - 1} : Bounds{};
    default: return {};
  }
}

}  // namespace uir::lowering
