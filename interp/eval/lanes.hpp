#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "eval/simd.hpp"
#include "ir/op.hpp"
#include "ir/types.hpp"

/// The loops over a vector's lanes.
namespace uir::eval {

/// Lanes are computed a whole group at a time.
inline constexpr int kGroup = 16;
/// Arithmetic may read and write junk in fewer than this many words past a vector's last lane.
inline constexpr int kSlack = 4 * kGroup;

/// A vector, or one word that stands for every lane.
struct Operand {
  const Bits* words;
  bool varies;
};

/// `out` may be one of the operands.
using MapKernel = void (*)(Bits* out, const Operand* operands, size_t count);
/// Folds the lanes into `total`, in order. `running`, unless null, gets the total after each.
using FoldKernel = Bits (*)(Bits total, const Bits* lanes, Bits* running, size_t count);

/// The ops that can follow one another without a trip through memory. Those with two operands
/// commute.
enum class Link : uint8_t { AddReal, MulReal, Add, Mul, Max, Recip };
inline constexpr size_t kLongestChain = 12;
std::optional<Link> link_for(Op op, DType dtype);

/// Starts from the first operand, and joins each further one to the result so far by a link. An
/// operand with no words is that result itself.
using ChainKernel = void (*)(Bits* out, std::span<const Link> links, const Operand* operands,
                             size_t count);
ChainKernel chain_kernel(Isa isa);

bool has_nan(Isa isa, std::span<const Bits> elements);

MapKernel map_kernel(Isa isa, Op op, DType from, DType to);
/// Gives 1 in each lane that `violates`.
MapKernel violation_kernel(Isa isa, Op op, DType from);
/// Whether a fold gives the same bits in any order, and so runs on vectors.
constexpr bool is_associative(Op op, DType dtype) { return op == Op::Max || dtype != DType::F32; }
/// For Add, Mul, Max and Xor.
FoldKernel fold_kernel(Isa isa, Op op, DType dtype);

/// Those that belong to no one op.
struct SharedKernels {
  explicit SharedKernels(Isa isa);

  /// out[l] = first + l * stride
  void (*ramp)(Bits* out, Bits first, Bits stride, size_t count);
  /// out[l] += lanes[l] * scale
  void (*add_scaled)(Bits* out, const Bits* lanes, Bits scale, size_t count);
  /// Whether lanes[l] = lanes[0] + l * step
  bool (*is_ramp)(const Bits* lanes, Bits step, size_t count);
  /// out[l] = first[l * stride]
  void (*load)(Bits* out, const Bits* first, ptrdiff_t stride, size_t count);
  /// first[l * stride] = lanes[l]
  void (*store)(Bits* first, ptrdiff_t stride, const Bits* lanes, size_t count);
  /// out[l] = array[first + index[l]]
  void (*gather)(Bits* out, const Bits* array, Bits first, const Bits* index, size_t count);
  /// array[first + index[l]] = lanes[l], in order
  void (*scatter)(Bits* array, Bits first, const Bits* index, const Bits* lanes, size_t count);
  /// Folds with `or`.
  FoldKernel any;
  ChainKernel chain;
};

}  // namespace uir::eval
