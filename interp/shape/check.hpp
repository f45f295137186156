#pragma once

#include <optional>
#include <string>

#include "elaborate/module.hpp"
#include "shape/expression.hpp"

/// Holds a program's shapes against rules written as shape expressions, which share no code with
/// the graph's own inference.
namespace uir::shape {

/// The rule for a node's shape, over the node's operands. Nothing for a node that only declares
/// its shape: a param, a buffer, an alloc or a view. Throws LimitExceeded past 255 axes.
std::optional<Expression> rule_of(const Graph& graph, NodeId node);

struct Mismatch {
  NodeId node;
  std::string message;
};

struct CheckResult {
  size_t nodes = 0;  ///< How many have a rule.
  std::vector<Mismatch> mismatches;
};

CheckResult check(const Graph& graph);

/// Also holds each `matmul` and `gradient`, which leave no node of their own, against its rule.
CheckResult check(const Module& module);

}  // namespace uir::shape
