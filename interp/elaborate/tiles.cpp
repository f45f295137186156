// `mma`, and the rules for its three tiles.

#include <unordered_map>

#include "elaborate/type_rules.hpp"
#include "ir/offset.hpp"

namespace uir::type_rules {
namespace {

struct TileRule {
  std::string_view stride;
  DType dtype;
  int32_t alignment;
};

constexpr std::array kTileRules{TileRule{"ldc", DType::I32, 8}, TileRule{"lda", DType::I8, 32},
                                TileRule{"ldb", DType::I8, 32}};

/// By syntax alone: a constant that is, an `add` of two that are, or a `mul` with a factor that is.
bool is_multiple(const Graph& graph, NodeId term, int32_t of) {
  std::unordered_map<NodeId, bool> known;
  for (std::vector pending{term}; !pending.empty();) {
    const NodeId node = pending.back();
    const Op op = graph.op(node);
    if (op != Op::Add && op != Op::Mul) {
      known[node] = graph.integer(node).value_or(1) % of == 0;
    } else if (const NodeId a = graph.operand(node, 0); !known.contains(a)) {
      pending.push_back(a);
    } else if (const NodeId b = graph.operand(node, 1); !known.contains(b)) {
      pending.push_back(b);
    } else {
      const bool multiple = op == Op::Add ? known[a] && known[b] : known[a] || known[b];
      known[node] = multiple;
    }
    if (known.contains(node)) pending.pop_back();
  }
  return known[term];
}

void require_tile(Arguments& args, size_t position, int64_t stride) {
  const Graph& graph = args.graph;
  const TileRule& rule = kTileRules[position];
  const NodeId memory = args.memory(position);
  if (graph.dtype(memory) != rule.dtype) {
    throw diagnose(Rule::DTypeMismatch, args.at(position), "`mma` needs {} memory here, but {}",
                   name_of(rule.dtype), args.typed(position));
  }
  if (graph.op(memory) == Op::View && !graph.is_scalar(memory)) {
    throw diagnose(Rule::ShapeMismatch, args.at(position),
                   "a tile is a whole version, or a [] view of its first element, but {}",
                   args.typed(position));
  }
  const std::vector<NodeId> terms = offset_terms(graph, memory);
  const NodeId storage = graph.storage(memory);
  const auto [first, past] = footprint(graph, terms, tile_extent(stride));
  if (first < 0 || past > graph.elements(storage)) {
    throw diagnose(Rule::TileBounds, args.at(position),
                   "with {}={} this tile may reach elements {} to {}, but {} has {}", rule.stride,
                   stride, first, past - 1, args.module.describe(storage), graph.elements(storage));
  }
  for (const NodeId term : terms) {
    if (is_multiple(graph, term, rule.alignment)) continue;
    throw diagnose(Rule::TileAlignment, args.at(position),
                   "each term of this tile's offset must be a multiple of {}, and {} is not "
                   "visibly one",
                   rule.alignment, args.module.describe(term))
        .note("the term", args.module.locate(term))
        .advise("write it as such a constant, or as a `mul` by one");
  }
}

}  // namespace

NodeId mma(Arguments& args) {
  args.expect(kTileRules.size());
  std::array<NodeId, 3> tiles{};
  std::array<int64_t, 3> strides{};
  for (size_t at = 0; at < tiles.size(); ++at) {
    const std::string_view key = kTileRules[at].stride;
    strides[at] = args.number(key);
    if (strides[at] == 0 || strides[at] % kTile != 0) {
      throw diagnose(Rule::BadAttribute, args.at(key), "a stride is a positive multiple of {}",
                     kTile);
    }
    // No storage is longer, so a longer stride fails all the same, and without overflow.
    require_tile(args, at, std::min<int64_t>(strides[at], INT32_MAX));
    tiles[at] = args.node(at);
  }
  return args.graph.make(Op::Mma, tiles, strides);
}

}  // namespace uir::type_rules
