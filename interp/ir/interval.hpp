#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "ir/types.hpp"

namespace uir {

/// The values that each element of an integer or bool node can take, both ends included.
struct Interval {
  int32_t lo = INT32_MIN;
  int32_t hi = INT32_MAX;

  static constexpr Interval whole(DType dtype) {
    if (dtype == DType::Bool) return {0, 1};
    return dtype == DType::I8 ? Interval{INT8_MIN, INT8_MAX} : Interval{};
  }

  constexpr bool is_point() const { return lo == hi; }
  constexpr bool contains(int64_t value) const { return lo <= value && value <= hi; }
  constexpr bool within(int64_t least, int64_t most) const { return least <= lo && hi <= most; }
  constexpr Interval hull(Interval other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi)};
  }
  bool operator==(const Interval&) const = default;

  /// `[0, 7]`
  std::string text() const;
};

}  // namespace uir
