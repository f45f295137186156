#pragma once

#include <unordered_map>
#include <vector>

#include "eval/budget.hpp"
#include "ir/graph.hpp"

namespace uir::eval {

/// What lasts from one top-level statement to the next: storage, and the values computed so far.
/// Blocks are shared until they are written, so loading or storing a whole buffer copies nothing.
class Memory {
 public:
  /// `buffers` stand in for the graph's own data.
  Memory(const Graph& graph, std::span<const Buffer> buffers, Budget& budget);

  /// A scalar value, or the offset of a view.
  Bits& scalar(NodeId node) { return scalars_[node]; }

  bool holds(NodeId value) const { return blocks_.contains(value); }
  /// A value that is held, or any storage.
  const Block& block(NodeId node);
  /// The elements of storage, for the caller alone.
  Bits* writable(NodeId storage);

  /// Room for a value, which the caller fills.
  Bits* create(NodeId value);
  void share(NodeId node, Block block) { blocks_[node] = std::move(block); }
  void release(NodeId value) { blocks_.erase(value); }

 private:
  Block initial_contents(NodeId storage);

  const Graph& graph_;
  Budget& budget_;
  std::unordered_map<uint32_t, const Buffer*> given_;
  std::vector<Bits> scalars_;
  std::unordered_map<NodeId, Block> blocks_;
};

}  // namespace uir::eval
