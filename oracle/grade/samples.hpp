#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "ir/types.hpp"

namespace uir {

/// The values of a dtype on which compilers go wrong, the plainest first. The only NaN is the one
/// that a program can spell.
std::span<const Bits> edge_values(DType dtype);

/// Seeded values, the same on every platform.
class Sampler {
 public:
  explicit Sampler(uint64_t seed) : engine_(seed) {}

  uint64_t below(uint64_t bound) { return engine_() % bound; }
  int32_t between(int32_t lo, int32_t hi) { return lo + below(int64_t{hi} - lo + 1); }
  Bits pick(std::span<const Bits> values) { return values[below(values.size())]; }

  /// Not zero, and of a size that people type. An f32 uses all its digits, so sums round.
  Bits ordinary(DType dtype);
  /// Any integer, or a finite f32 of very large or small size.
  Bits wide(DType dtype);

 private:
  Bits real(int32_t largest_exponent);

  std::mt19937_64 engine_;
};

}  // namespace uir
