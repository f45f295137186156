#pragma once

#include <vector>

#include "ir/graph.hpp"

namespace uir {

/// Intervals as tight as we can cheaply make them, for the inputs on which nothing fails. They
/// decide no program's validity, so they may be stronger than either dialect's prover.
class Bounds {
 public:
  explicit Bounds(const Graph& graph) : graph_(graph) {}

  Interval operator()(NodeId node);

 private:
  Interval derive(NodeId node) const;

  const Graph& graph_;
  std::vector<Interval> known_;
};

}  // namespace uir
