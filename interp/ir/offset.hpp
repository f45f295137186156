#pragma once

#include <cstdint>
#include <vector>

#include "ir/graph.hpp"

namespace uir {

/// The summands of memory's offset into its storage, through `add` nodes and nested views.
std::vector<NodeId> offset_terms(const Graph& graph, NodeId memory);

/// The elements from `first` up to, but not including, `past`.
struct Footprint {
  int64_t first = 0;
  int64_t past = 0;
};

/// Where an access of this extent can reach, if each of the terms ranges over its interval.
Footprint footprint(const Graph& graph, Nodes terms, int64_t extent);

/// How many elements lie between a tile's first and its last, both included.
constexpr int64_t tile_extent(int64_t stride) { return (kTile - 1) * stride + kTile; }

}  // namespace uir
