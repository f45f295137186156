#pragma once

#include <cstddef>

#include "eval/simd.hpp"
#include "ir/op.hpp"
#include "ir/types.hpp"

/// The loops over a vector's lanes. A vector has room for a whole number of groups, and what lies
/// past its count is junk that arithmetic may read and write, but that never reaches memory.
namespace uir::eval {

inline constexpr int kGroup = 16;

/// A vector, or one word that stands for every lane.
struct Operand {
  const Bits* words = nullptr;
  bool varies = false;
};

/// `out` may be one of the operands.
using MapKernel = void (*)(Bits* out, const Operand* operands, size_t count);
/// Folds the lanes into `total`, in order.
using FoldKernel = Bits (*)(Bits total, const Bits* lanes, size_t count);

MapKernel map_kernel(Isa isa, Op op, DType from, DType to);
/// Gives 1 in each lane that `violates`.
MapKernel violation_kernel(Isa isa, Op op, DType from);
/// For Add, Mul, Max and Xor.
FoldKernel fold_kernel(Isa isa, Op op, DType dtype);

struct MoveKernels {
  explicit MoveKernels(Isa isa);

  /// out[l] = first + l * stride
  void (*ramp)(Bits* out, Bits first, Bits stride, size_t count);
  /// out[l] += lanes[l] * scale
  void (*add_scaled)(Bits* out, const Bits* lanes, Bits scale, size_t count);
  /// out[l] = first[l * stride]
  void (*load)(Bits* out, const Bits* first, ptrdiff_t stride, size_t count);
  /// first[l * stride] = lanes[l]
  void (*store)(Bits* first, ptrdiff_t stride, const Bits* lanes, size_t count);
  /// out[l] = array[index[l]]
  void (*gather)(Bits* out, const Bits* array, const Bits* index, size_t count);
  /// array[index[l]] = lanes[l]
  void (*scatter)(Bits* array, const Bits* index, const Bits* lanes, size_t count);
  /// Folds with `or`.
  FoldKernel any;
};

}  // namespace uir::eval
