#pragma once

#include <cmath>
#include <cstdint>

#include "ir/types.hpp"

/// The arithmetic of single elements. Every function is total, so that it can run on lanes whose
/// results are dropped; ir/arithmetic.hpp says where the language has a run-time error.
namespace uir::scalar {

/// In doubles, which vector units can divide. The quotient of two i32s that is not whole is further
/// from a whole number than rounding moves it.
constexpr int32_t divide(int32_t a, int32_t b) {
  const auto quotient = static_cast<int32_t>(a / static_cast<double>(b == 0 || b == -1 ? 1 : b));
  const int32_t special = b == 0 ? -1 : as_i32(0 - to_bits(a));
  return b == 0 || b == -1 ? special : quotient;
}

constexpr int32_t remainder(int32_t a, int32_t b) {
  return as_i32(to_bits(a) - to_bits(divide(a, b)) * to_bits(b));
}

constexpr bool rounds_up(int32_t a, int32_t b) {
  const bool is_inexact = remainder(a, b) != 0;
  return is_inexact && b != 0 && (a ^ b) < 0;
}

constexpr int32_t floor_divide(int32_t a, int32_t b) {
  return divide(a, b) - (rounds_up(a, b) ? 1 : 0);
}

constexpr int32_t floor_remainder(int32_t a, int32_t b) {
  return remainder(a, b) + (rounds_up(a, b) ? b : 0);
}

/// NaN if either side is, and +0.0 for unlike zeros.
constexpr float maximum(float a, float b) {
  const float unequal = a > b || is_nan(to_bits(a)) ? a : b;
  return a == b ? as_f32(to_bits(a) & to_bits(b)) : unequal;
}

constexpr bool fits_i32(float x) { return x >= -2147483648.0F && x < 2147483648.0F; }

constexpr int32_t saturate(float x) {
  const auto inside = static_cast<int32_t>(fits_i32(x) ? x : 0.0F);
  if (x >= 2147483648.0F) return INT32_MAX;
  return x < -2147483648.0F ? INT32_MIN : inside;
}

// The words in which ir/math.hpp is written. ir/symbol.hpp has the same ones for building code.

template <class T>
constexpr T select(bool condition, T a, T b) {
  return condition ? a : b;
}
constexpr float recip(float x) { return 1.0F / x; }
constexpr float to_f32(int32_t x) { return static_cast<float>(x); }
/// `x` must fit.
constexpr int32_t to_i32(float x) { return static_cast<int32_t>(x); }
constexpr float f32_from_bits(int32_t x) { return as_f32(to_bits(x)); }
constexpr int32_t bits_of_f32(float x) { return as_i32(to_bits(x)); }
/// `value`, as the same kind of number as the first argument.
constexpr float like(float /*kind*/, float value) { return value; }

}  // namespace uir::scalar
