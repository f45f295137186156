#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "lower/index.hpp"
#include "lower/plan.hpp"
#include "lower/storage.hpp"

namespace uir::lowering {

/// Elements in row-major order, from `offset` on.
struct Array {
  const kernel::Binding* binding = nullptr;
  Index offset;
};

/// Rangeify: turns values of any shape into loops and index arithmetic over scalars.
class Values {
 public:
  Values(const Program& program, const Plan& plan, Storage& storage, Builder& builder,
         std::vector<kernel::Function>& functions);

  /// Does what a value or a view needs at its place in the schedule. Its operands have had their
  /// turn. `unrolled` tells that this is one of many copies.
  void define(NodeId node, bool unrolled);
  void define_counter(NodeId range, Id counter) { scalars_[range] = counter; }

  /// Of a value with one element.
  Id scalar(NodeId value) const { return scalars_[value]; }
  /// Of memory, or of a value that lies in memory.
  Array array(NodeId node) const;
  Id first_index(const Array& array) { return indexer_.value(array.offset); }

  /// Puts a value's elements in memory.
  void write(NodeId value, const Array& to);

  /// Whether memory that another thread of a block may write was read since the last call.
  bool take_shared_read() { return std::exchange(shared_read_, false); }

 private:
  /// Coordinates, with the elements found there so far: a fused value may have several users.
  struct Point {
    Coordinates at;
    std::unordered_map<NodeId, Id> known;
  };
  using Visit = std::function<void(const Coordinates&)>;

  void define_view(NodeId view);
  bool lies_in_memory(NodeId value) const;
  /// The value under any fused reshapes, whose own shape makes the simplest loops.
  NodeId unshaped(NodeId value) const;

  /// Like write, but never copies from the value's own array.
  void compute(NodeId value, const Array& to);
  void reduce_by_rows(NodeId reduce, const Array& to);
  /// Visits a shape in row-major order: in a loop for each axis, in one if `flat`, or in none if
  /// the program allows none.
  void nest(Dims shape, bool flat, const Visit& visit);
  void repeat(int64_t count, const std::function<void(Index)>& visit);

  Id element(NodeId value, Point& point);
  Id element(NodeId value, Coordinates at);
  Id compute_element(NodeId value, Point& point);
  Coordinates source_coordinates(NodeId movement, const Coordinates& at);
  Id padded(NodeId pad, const Coordinates& at);
  Id reduced(NodeId reduce, const Coordinates& at);
  Id fold(NodeId reduce, Id so_far, Id next);
  Id read(const Array& from, Dims shape, const Coordinates& at);
  Id position(const Array& array, Dims shape, const Coordinates& at);
  Id zero(NodeId value);

  const Program& program_;
  const Graph& graph_;
  const Plan& plan_;
  Storage& storage_;
  Builder& builder_;
  std::vector<kernel::Function>& functions_;
  Indexer indexer_;
  std::vector<Id> scalars_;
  std::unordered_map<NodeId, Array> arrays_;
  size_t open_loops_ = 0;
  bool shared_read_ = false;
};

}  // namespace uir::lowering
