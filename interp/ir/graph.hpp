#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/limits.hpp"
#include "ir/id_table.hpp"
#include "ir/interval.hpp"
#include "ir/list_pool.hpp"
#include "ir/op.hpp"
#include "ir/types.hpp"

namespace uir {

/// Nodes are numbered from 0 as they are made, so operands come before their users and a loop over
/// the ids is a topological walk.
using NodeId = uint32_t;
inline constexpr NodeId kNoNode = UINT32_MAX;
using Nodes = std::span<const NodeId>;

/// The statement that a node came from.
struct Origin {
  uint32_t binding = 0;  ///< An index into Program::bindings.
  bool named = false;    ///< The node is that statement's result, not a literal or a step in it.
};

/// A hash-consed graph that only grows. What is known of a node is computed once, as it is made.
/// ir/ops.def gives each op's operands and attribute.
class Graph {
 public:
  explicit Graph(Dialect dialect = Dialect::Draft, const Limits& limits = {})
      : dialect_(dialect), limits_(limits) {}

  Dialect dialect() const { return dialect_; }
  const Limits& limits() const { return limits_; }
  NodeId size() const { return nodes_.size(); }

  Op op(NodeId id) const { return nodes_[id].op; }
  DType dtype(NodeId id) const { return nodes_[id].dtype; }
  /// Each extent is in 1..INT32_MAX.
  Dims shape(NodeId id) const { return lists_[nodes_[id].shape]; }
  size_t rank(NodeId id) const { return shape(id).size(); }
  bool is_scalar(NodeId id) const { return nodes_[id].shape == 0; }
  int64_t elements(NodeId id) const { return element_count(shape(id)); }
  bool same_shape(NodeId a, NodeId b) const { return nodes_[a].shape == nodes_[b].shape; }
  bool same_type(NodeId a, NodeId b) const { return dtype(a) == dtype(b) && same_shape(a, b); }

  /// Making a node invalidates this span, and no other that the graph gives out.
  Nodes operands(NodeId id) const {
    return Nodes(operands_).subspan(nodes_[id].first_operand, nodes_[id].operand_count);
  }
  NodeId operand(NodeId id, size_t position = 0) const {
    return operands_[nodes_[id].first_operand + position];
  }

  // Attributes.
  Bits bits(NodeId constant) const { return nodes_[constant].attribute; }
  Dims list(NodeId id) const { return lists_[nodes_[id].attribute]; }
  Op fold(NodeId reduce) const { return static_cast<Op>(nodes_[reduce].attribute); }
  size_t popped(NodeId reduce) const { return rank(operand(reduce)) - rank(reduce); }
  Axis axis(NodeId range) const { return static_cast<Axis>(nodes_[range].attribute); }
  uint32_t slot(NodeId buffer_or_param) const { return list(buffer_or_param)[0]; }
  std::optional<Interval> param_limits(NodeId param) const;
  /// A buffer's initial bytes, laid out as in Buffer; empty for zeros.
  std::span<const std::byte> data(NodeId buffer) const { return *data_[list(buffer)[1]]; }
  /// The value of an i32 constant node.
  std::optional<int32_t> integer(NodeId id) const;

  /// The version that memory is, or is a view of.
  NodeId version(NodeId memory) const {
    return op(memory) == Op::View ? nodes_[memory].attribute : memory;
  }
  /// The buffer or alloc at the bottom of memory.
  NodeId storage(NodeId memory) const {
    const NodeId viewed = version(memory);
    return op(viewed) == Op::After ? nodes_[viewed].attribute : viewed;
  }
  NodeId closed_range(NodeId end) const { return operands(end).back(); }
  Nodes effects(NodeId end) const { return operands(end).first(operands(end).size() - 1); }

  /// What the dialect's prover knows: sound, but no tighter than the language says.
  Interval interval(NodeId id) const { return nodes_[id].interval; }
  /// In ascending order.
  Nodes open_ranges(NodeId id) const { return sets_[nodes_[id].open]; }
  bool is_closed(NodeId id) const { return nodes_[id].open == 0; }
  bool has_open(NodeId id, NodeId range) const;
  /// The params that no call binds, in ascending order.
  Nodes params(NodeId id) const { return sets_[nodes_[id].params]; }
  bool reaches_memory(NodeId id) const { return nodes_[id].reaches_memory; }
  bool reaches_call(NodeId id) const { return nodes_[id].reaches_call; }
  Origin origin(NodeId id) const { return {nodes_[id].binding, nodes_[id].named}; }

  // Making nodes. These infer types and check no rule: elaboration does. They throw LimitExceeded.

  NodeId constant(DType dtype, Bits bits);
  template <class T>
  NodeId constant(T value) {
    constexpr bool kIsBool = std::is_same_v<T, bool>;
    constexpr DType kWide = std::is_same_v<T, float> ? DType::F32 : DType::I32;
    return constant(kIsBool ? DType::Bool : kWide, to_bits(value));
  }
  NodeId param(uint32_t slot, DType dtype, Dims shape, std::optional<Interval> limits = {});
  NodeId buffer(uint32_t slot, DType dtype, int64_t size, std::vector<std::byte> data);
  NodeId alloc(DType dtype, int64_t size);
  NodeId range(NodeId bound, Axis axis);

  /// Any op that takes nothing but operands.
  NodeId make(Op op, Nodes operands);
  NodeId make(Op op, std::initializer_list<NodeId> operands) { return make(op, Nodes(operands)); }
  /// Cast or Bitcast. From f32 to i32, a Cast becomes the dialect's op.
  NodeId convert(Op op, NodeId x, DType dtype);
  /// Reshape, Expand, Shrink or View, to this shape; or Permute, Pad or Mma, by this list.
  NodeId make(Op op, Nodes operands, Dims list);
  NodeId make(Op op, NodeId x, Dims list) { return make(op, Nodes(&x, 1), list); }
  NodeId reduce(NodeId x, Op fold, size_t popped);
  /// A node like `id` over other operands of the same types, with the same origin.
  NodeId rebuild(NodeId id, Nodes operands);

  /// Nodes made from now on come from this statement.
  void set_binding(uint32_t binding) { binding_ = binding; }
  /// Makes the node the current statement's result, unless it is already an earlier one's.
  void name(NodeId id);

 private:
  struct Node {
    Op op = Op::Const;
    DType dtype = DType::Void;
    bool named : 1 = false;
    bool reaches_memory : 1 = false;
    bool reaches_call : 1 = false;
    ListId shape = 0;
    uint32_t attribute = 0;
    uint32_t first_operand = 0;
    uint32_t operand_count = 0;
    uint32_t binding = 0;
    ListId open = 0;
    ListId params = 0;
    Interval interval;
  };

  NodeId intern(Node node, Nodes operands);
  NodeId append(Node node, Nodes operands);
  ListId intern_shape(Dims shape);
  ListId unite(ListId a, ListId b);

  Dialect dialect_;
  Limits limits_;
  std::vector<Node> nodes_;
  std::vector<NodeId> operands_;
  IdTable table_;
  ListPool<int64_t> lists_;
  ListPool<NodeId> sets_;
  std::vector<std::shared_ptr<const std::vector<std::byte>>> data_;
  uint32_t binding_ = 0;
};

/// Marks the roots and everything below them.
std::vector<bool> reachable(const Graph& graph, Nodes roots);

/// The interval of a node from those of its operands, by a dialect's rules. `known`, if given,
/// has those intervals by node in place of the graph's own.
Interval derive_interval(const Graph& graph, NodeId id, Dialect rules,
                         std::span<const Interval> known = {});

}  // namespace uir
