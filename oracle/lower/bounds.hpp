#pragma once

#include <cstdint>

#include "kernel/kernel.hpp"

namespace uir::lowering {

/// The values that an integer can take, both ends included. This is the renderer's own knowledge,
/// which decides where C needs no guard; it is not the language's prover.
struct Bounds {
  int64_t lo = INT32_MIN;
  int64_t hi = INT32_MAX;

  bool contains(int64_t value) const { return lo <= value && value <= hi; }
  bool fits_i32() const { return lo >= INT32_MIN && hi <= INT32_MAX; }
};

/// For i32 operands. The result is exact, so it does not fit i32 if the op may wrap.
Bounds bounds_of(kernel::BinOp op, Bounds a, Bounds b);

}  // namespace uir::lowering
