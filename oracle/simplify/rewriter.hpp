#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "simplify/bounds.hpp"

namespace uir {

/// Builds the simplest node that it can find with the same bits as a given one, whose operands are
/// simple already. A rewrite may remove a run-time error, and never adds one.
class Rewriter {
 public:
  /// Regrouping i32 sums usually saves ops, but can cost some by undoing the sharing of a subtotal.
  Rewriter(Graph& graph, bool regroup_sums)
      : graph_(graph), bounds_(graph), regroup_sums_(regroup_sums) {}

  NodeId simplest(NodeId node);

 private:
  /// `constant + coefficient * term + ...`, modulo 2^32.
  struct Sum {
    Bits constant = 0;
    std::map<NodeId, Bits> terms;
    size_t ops = 0;  ///< How many the expression has as it stands.
  };

  NodeId make(Op op, std::initializer_list<NodeId> operands) {
    return simplest(graph_.make(op, operands));
  }
  /// The one value that all of a constant node's elements have.
  std::optional<Bits> uniform(NodeId node) const;
  bool is(NodeId node, Bits bits) const { return uniform(node) == bits; }
  /// A constant of the node's type.
  NodeId filled(NodeId like, Bits bits);

  // Each gives kNoNode if it has nothing to offer.

  // rewriter.cpp
  NodeId fold(NodeId node);
  NodeId rewrite(NodeId node);
  NodeId commutative(NodeId node);
  NodeId identity(Op op, NodeId a, NodeId b);
  NodeId comparison(NodeId node);
  NodeId selection(NodeId node);
  NodeId conversion(NodeId node);
  // integers.cpp
  NodeId quotient(NodeId node);
  NodeId remainder(NodeId node);
  NodeId split_multiple(NodeId node, int32_t divisor);
  NodeId shift(NodeId node);
  NodeId regrouped(NodeId node);
  Sum as_sum(NodeId node);
  // movement.cpp
  NodeId movement(NodeId node);
  NodeId element(NodeId node);
  NodeId restacked(NodeId node);

  Graph& graph_;
  Bounds bounds_;
  bool regroup_sums_;
  std::unordered_map<NodeId, NodeId> simplest_;
  std::unordered_map<NodeId, Sum> sums_;
  size_t depth_ = 0;
};

}  // namespace uir
