#pragma once

#include <initializer_list>

#include "ir/graph.hpp"
#include "ir/symbol.hpp"

namespace uir {

/// Builds elementwise nodes of one shape from ordinary C++ expressions. A literal is expanded.
class Formula {
 public:
  using Id = NodeId;
  using Value = Symbol<Formula>;

  Formula(Graph& graph, Dims shape) : graph_(graph), shape_(shape) {}

  Value operator()(NodeId node) { return {this, node, graph_.dtype(node)}; }

  NodeId constant(DType dtype, Bits bits) {
    const NodeId scalar = graph_.constant(dtype, bits);
    return shape_.empty() ? scalar : graph_.make(Op::Expand, scalar, shape_);
  }

  NodeId apply(Op op, DType result, std::initializer_list<NodeId> operands) {
    const bool casts = op == Op::Cast || op == Op::Truncate;
    return casts ? graph_.convert(Op::Cast, *operands.begin(), result) : graph_.make(op, operands);
  }

 private:
  Graph& graph_;
  Dims shape_;
};

}  // namespace uir
