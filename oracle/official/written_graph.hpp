#pragma once

#include <unordered_map>
#include <vector>

#include "elaborate/module.hpp"
#include "syntax/statement.hpp"

namespace uir {

/// A module's graph as the test rules and the cost see it: a statement's node also reaches what
/// elaboration consumed, namely its lists, its size, and the operands of a `gradient`.
class WrittenGraph {
 public:
  WrittenGraph(const Module& module, const Listing& listing);

  const Graph& graph() const { return graph_; }

  enum class Bodies : uint8_t { Entered, Skipped };
  std::vector<bool> reached(NodeId root, Bodies bodies) const;

 private:
  NodeId node_of(const Term& term);

  Graph graph_;
  std::unordered_map<std::string_view, NodeId> names_;
  std::unordered_multimap<NodeId, NodeId> consumed_;
};

}  // namespace uir
