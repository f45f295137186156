#pragma once

#include <limits>

#include "ir/scalar.hpp"

/// The language's math functions, each written once. F is `float` to compute a value, or a Symbol
/// to build the code that does. No step fails on any input, and both dialects get the same bits.
namespace uir::scalar {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNan = as_f32(kCanonicalNan);

/// Horner's form, from the highest coefficient down.
template <class F, class... Rest>
[[gnu::always_inline]] inline F polynomial(F z, float highest, Rest... rest) {
  F sum = like(z, highest);
  ((sum = sum * z + rest), ...);
  return sum;
}

template <class F>
[[gnu::always_inline]] inline F floor_within_i32(F x) {
  const F truncated = to_f32(to_i32(x));
  return select(x < truncated, truncated + -1.0F, truncated);
}

template <class F>
[[gnu::always_inline]] inline F floor(F x) {
  const auto big = !(maximum(x, x * -1.0F) < 8388608.0F);
  return select(big, x, floor_within_i32(select(big, 0.0F, x)));
}

template <class F>
[[gnu::always_inline]] inline F exp2(F x) {
  const auto above_floor = x > -150.0F;
  const F raised = select(above_floor, x, -150.0F);
  const F clamped = select(raised < 128.0F, raised, 128.0F);
  const F n = floor_within_i32(clamped + 0.5F);
  const F p = polynomial(clamped + n * -1.0F, 1.5252734e-05F, 0.0001540353F, 0.0013333558F,
                         0.009618129F, 0.05550411F, 0.2402265F, 0.6931472F, 1.0F);
  // Two steps, since 2^n alone may not be a normal f32. The first is exact however n / 2 rounds.
  const auto exponent = to_i32(n);
  const auto half = exponent / 2;
  const F scaled = p * f32_from_bits((half + 127) * 8388608);
  const F result = scaled * f32_from_bits((exponent + half * -1 + 127) * 8388608);
  // Only NaN is on neither side.
  return select(above_floor, result, select(x < 0.0F, result, x));
}

template <class F>
[[gnu::always_inline]] inline F log2(F x) {
  const auto tiny = x < 1.1754944e-38F;
  const auto bits = bits_of_f32(select(tiny, x * 8388608.0F, x));
  const F mantissa = f32_from_bits(bits % 8388608 + 1065353216);
  const auto big = mantissa > 1.4142135F;
  const F m = select(big, mantissa * 0.5F, mantissa);
  const auto biased = bits / 8388608;
  const F whole = to_f32(biased + select(big, -126, -127));
  const F e = whole + select(tiny, -23.0F, 0.0F);
  const F numerator = m + -1.0F;
  const F s = numerator * recip(m + 1.0F);
  const F positive =
      e + s * polynomial(s * s, 0.3205989F, 0.41219857F, 0.57707804F, 0.9617967F, 2.88539F);
  const F otherwise = select(x < 0.0F, kNan, -kInfinity);
  const F finite = select(x > 0.0F, positive, otherwise);
  return select(x < kInfinity, finite, x);
}

template <class F>
[[gnu::always_inline]] inline F sqrt(F x) {
  const F estimate = scalar::exp2(scalar::log2(x) * 0.5F);
  const F positive = (estimate + x * recip(estimate)) * 0.5F;
  const F otherwise = select(x < 0.0F, kNan, x);
  const F finite = select(x > 0.0F, positive, otherwise);
  return select(x < kInfinity, finite, x);
}

template <class F>
[[gnu::always_inline]] inline F sin(F x) {
  constexpr float kPi = 3.1415927F;
  constexpr float kHalfPi = 1.5707964F;
  const F turns = scalar::floor(x * 0.15915494F + 0.5F);
  const F coarse = x + turns * -6.28125F;
  const F angle = coarse + turns * -0.0019353072F;
  const F negated = angle * -1.0F;
  const F from_below = select(angle < -kHalfPi, negated + -kPi, angle);
  const F folded = select(angle > kHalfPi, negated + kPi, from_below);
  const F raised = maximum(folded, -kHalfPi);
  const F r = select(folded > kHalfPi, kHalfPi, raised);
  return r * polynomial(r * r, 1.6059044e-10F, -2.5052108e-08F, 2.7557319e-06F, -0.0001984127F,
                        0.008333334F, -0.16666667F, 1.0F);
}

}  // namespace uir::scalar
