#pragma once

#include <unordered_map>
#include <vector>

#include "ir/graph.hpp"

namespace uir {

/// Replaces calls by copies of their bodies, in the same graph. A body is copied once for each
/// distinct list of arguments.
class Inliner {
 public:
  /// Whether an argument that the body ignores is still evaluated, through a Force node.
  enum class Unused : uint8_t { Dropped, Forced };

  Inliner(Graph& graph, Unused unused) : graph_(graph), unused_(unused), frames_(1) {}

  /// A node that means the same and reaches no call. Throws LimitExceeded.
  NodeId expand(NodeId root);

  /// What became of each node outside a body that reached a call.
  std::unordered_map<NodeId, NodeId> take_results() { return std::move(frames_.front().done); }

 private:
  struct Frame {
    NodeId call = kNoNode;  ///< With its arguments already expanded.
    std::vector<NodeId> pending;
    std::unordered_map<NodeId, NodeId> done;
  };

  NodeId known(const Frame& frame, NodeId node) const;
  void step();
  void finish_call();

  Graph& graph_;
  Unused unused_;
  std::vector<Frame> frames_;
  std::unordered_map<NodeId, NodeId> call_results_;
  uint64_t copied_ = 0;
};

}  // namespace uir
