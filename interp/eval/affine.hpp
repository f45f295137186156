#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace uir::eval {

/// An instruction of a Routine, and the value that it gives.
using Id = uint32_t;
inline constexpr Id kNone = UINT32_MAX;

/// Integers from `lo` to `hi`, both included.
struct Bounds {
  int64_t lo = 0;
  int64_t hi = 0;

  bool within(int64_t least, int64_t most) const { return least <= lo && hi <= most; }
  bool meets(int64_t least, int64_t most) const { return least <= hi && lo <= most; }
  Bounds operator+(Bounds other) const { return {lo + other.lo, hi + other.hi}; }
  Bounds operator*(int64_t factor) const {
    return factor < 0 ? Bounds{hi * factor, lo * factor} : Bounds{lo * factor, hi * factor};
  }
  bool operator==(const Bounds&) const = default;
};

/// A constant plus multiples of run-time values, in exact integers: an address, or a position in a
/// value's row-major order.
struct Affine {
  struct Term {
    Id value = kNone;
    int64_t scale = 1;
    Bounds bounds;  ///< Of the value.

    bool operator==(const Term&) const = default;
  };

  int64_t constant = 0;
  std::vector<Term> terms;  ///< By ascending value, and none with a scale of 0.

  static Affine of(Id value, Bounds bounds);

  bool is_constant() const { return terms.empty(); }
  Bounds bounds() const;
  int64_t scale_of(Id value) const;
  /// Whether the sum and each of its parts lie in i32, so that it is what wrapping arithmetic gives
  /// and one more product cannot overflow.
  bool fits_i32() const;

  Affine operator+(const Affine& other) const;
  Affine operator+(int64_t offset) const { return {constant + offset, terms}; }
  Affine operator*(int64_t factor) const;
  bool operator==(const Affine&) const = default;

  /// The quotient and the remainder by a positive divisor, if both are affine.
  std::optional<std::pair<Affine, Affine>> divide(int64_t divisor) const;
};

constexpr int64_t floor_quotient(int64_t a, int64_t positive) {
  return a / positive - (a % positive < 0 ? 1 : 0);
}

constexpr int64_t ceiling_quotient(int64_t a, int64_t positive) {
  return -floor_quotient(-a, positive);
}

}  // namespace uir::eval
