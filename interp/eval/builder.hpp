#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "eval/routine.hpp"

namespace uir::eval {

/// Appends instructions to a routine, and computes at once what is already known.
class Builder {
 public:
  Routine& routine() { return routine_; }
  bool at_root() const { return loop_ == Routine::kRoot; }

  Id constant(Bits bits) { return routine_.constant(bits); }
  std::optional<Bits> known(Id value) const;
  Id apply(Op op, DType from, DType to, std::span<const Id> operands);
  /// For an op whose operands and result have one dtype.
  Id apply(Op op, DType dtype, Id a, Id b) { return apply(op, dtype, dtype, std::array{a, b}); }
  Id less(Id a, Id b) { return apply(Op::CmpLt, DType::I32, DType::Bool, std::array{a, b}); }
  Id select(DType dtype, Id condition, Id a, Id b) {
    return apply(Op::Where, dtype, dtype, std::array{condition, a, b});
  }
  Id value_of(const Affine& sum);

  ArrayId add_array(Array array);
  ArrayId private_array(int64_t size) { return add_array({.size = size, .scope = loop_}); }
  Id load(ArrayId array, Affine address);
  void store(ArrayId array, Affine address, Id value);
  void check(NodeId node, Op op, DType dtype, Id a, Id b, Affine position);
  void observe(NodeId node, ArrayId array, Affine address, int64_t count);

  /// Instructions go into the loop until it is closed. `bound` is an i32 that is positive, if
  /// known.
  Id open_loop(Id bound, NodeId range);
  void close_loop() { loop_ = routine_[loop_].loop; }

  using Body = std::function<void(const Affine& outer, const Affine& inner)>;

  /// Repeats `body` for each position below `outer`, and within that for each below `inner`. Each
  /// starts as one loop. If `coordinates` needs one split, `body` is built again.
  void sweep(int64_t outer, int64_t inner, const Body& body);

  /// The index on each axis of a row-major position, if they are all affine. Otherwise nothing,
  /// and `will_retry` says whether they might be once the current sweep is built again.
  std::optional<std::vector<Affine>> coordinates(Dims shape, Affine position);
  bool will_retry() const { return split_.has_value(); }

 private:
  /// One loop of a sweep should become two, of which the inner has this extent.
  struct Split {
    Id loop = kNone;
    int64_t extent = 1;
  };

  Affine open_sweep(std::span<const int64_t> extents);
  void request_split(const Affine& position, int64_t stride);

  Routine routine_;
  Id loop_ = Routine::kRoot;
  std::vector<Id> sweeping_;
  std::optional<Split> split_;
};

/// The row-major position of these coordinates.
Affine position_of(Dims shape, std::span<const Affine> coordinates);

}  // namespace uir::eval
