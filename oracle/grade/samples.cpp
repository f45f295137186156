#include "grade/samples.hpp"

#include <array>
#include <limits>

namespace uir {
namespace {

using Real = std::numeric_limits<float>;

template <class... Values>
constexpr auto bits_of(Values... values) {
  return std::array{to_bits(values)...};
}

constexpr auto kBoolEdges = bits_of(false, true);
constexpr auto kByteEdges = bits_of(0, 1, -1, 127, -128);
constexpr auto kIntegerEdges =
    bits_of(0, 1, -1, 2, -2, 3, 7, -7, 8, 31, 32, 255, 65536, 16777217, 1 << 30, -(1 << 30),
            INT32_MAX, INT32_MAX - 1, INT32_MIN, INT32_MIN + 1);
constexpr auto kRealEdges =
    bits_of(0.0F, -0.0F, 1.0F, -1.0F, 0.5F, -2.5F, 3.0F, 0.1F, Real::infinity(), -Real::infinity(),
            as_f32(kCanonicalNan), 16777216.0F, 2147483648.0F, -2147483648.0F, Real::max(),
            Real::lowest(), Real::min(), Real::denorm_min(), -Real::denorm_min());

}  // namespace

std::span<const Bits> edge_values(DType dtype) {
  switch (dtype) {
    case DType::F32: return kRealEdges;
    case DType::I32: return kIntegerEdges;
    case DType::I8: return kByteEdges;
    default: return kBoolEdges;
  }
}

Bits Sampler::ordinary(DType dtype) {
  if (dtype == DType::F32) return real(3);
  if (dtype == DType::Bool) return below(2);
  const int32_t size = between(1, 100);
  return to_bits(below(2) == 0 ? size : -size);
}

Bits Sampler::wide(DType dtype) {
  if (dtype == DType::F32) return real(20);
  if (dtype == DType::Bool) return below(2);
  return dtype == DType::I8 ? to_bits(between(INT8_MIN, INT8_MAX)) : static_cast<Bits>(engine_());
}

Bits Sampler::real(int32_t largest_exponent) {
  constexpr Bits kSignAndFraction = 0x807FFFFF;
  const Bits exponent = 127 + between(-largest_exponent, largest_exponent);
  return (engine_() & kSignAndFraction) | exponent << 23;
}

}  // namespace uir
