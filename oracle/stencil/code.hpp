#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "ir/graph.hpp"

namespace uir::stencil {

/// The program being written: a graph of scalars and loops, and the words that make it readable.
/// Constants fold with the language's own arithmetic, so folding never changes a bit.
class Code {
 public:
  explicit Code(const Limits& limits) : graph(Dialect::Draft, limits) {}

  NodeId integer(int64_t value) { return graph.constant(static_cast<int32_t>(value)); }
  NodeId truth(bool value) { return graph.constant(value); }
  bool is_constant(NodeId node) const { return graph.op(node) == Op::Const; }
  bool is(NodeId condition, bool value) const {
    return is_constant(condition) && graph.bits(condition) == to_bits(value);
  }

  /// An elementwise op other than a cast, on operands of the dtypes that it takes.
  NodeId apply(Op op, std::initializer_list<NodeId> operands);
  NodeId cast(NodeId x, DType dtype);

  // An integer is kept as `base + constant`, so that equal positions are one node.
  NodeId add(NodeId a, NodeId b);
  NodeId multiply(NodeId a, NodeId b);
  NodeId negate(NodeId x);
  NodeId subtract(NodeId a, NodeId b) { return add(a, negate(b)); }
  struct Affine {
    NodeId base;  ///< kNoNode for a constant.
    int32_t offset;
  };
  Affine split(NodeId integer) const;

  NodeId less(NodeId a, NodeId b);
  NodeId maximum(NodeId a, NodeId b) { return apply(Op::Max, {a, b}); }
  NodeId minimum(NodeId a, NodeId b);
  /// The nearest integer in [0, last], in a form that the language's prover sees to be there.
  NodeId clamp(NodeId x, int64_t last);

  NodeId where(NodeId condition, NodeId then, NodeId otherwise);
  NodeId both(NodeId a, NodeId b) { return where(a, b, truth(false)); }
  NodeId either(NodeId a, NodeId b) { return where(a, truth(true), b); }
  NodeId negation(NodeId condition);

  /// Whether `node` changes with any of the loops that `index` changes with.
  bool varies_with(NodeId node, NodeId index) const;

  /// The first name that a node gets stays. Printing makes names unique.
  NodeId name(NodeId node, std::string_view text);
  /// A comment before the nodes made from now on.
  void heading(std::string text) { headings[graph.size()] = std::move(text); }

  Graph graph;
  std::unordered_map<NodeId, std::string> names;
  std::map<NodeId, std::string> headings;
  std::map<NodeId, std::string> buffers;  ///< Each with a comment on its layout.
  std::set<NodeId> tables;    ///< The buffers that connectivities own and nothing writes.
  std::vector<NodeId> roots;  ///< What is printed, with all that it reaches.

 private:
  NodeId join(NodeId base, NodeId offset);
};

std::string print_program(const Code& code);

}  // namespace uir::stencil
