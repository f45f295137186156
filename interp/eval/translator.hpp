#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "eval/builder.hpp"
#include "eval/eval.hpp"
#include "eval/fusion.hpp"
#include "eval/memory.hpp"

namespace uir::eval {

/// One run of some of a program's nodes, as far as it has come.
struct Context {
  const Graph& graph;
  const Schedule& schedule;
  const EvalOptions& options;
  const std::vector<bool>& executed;
  NodeId watched = kNoNode;
  Fusion fusion;
  std::unordered_map<NodeId, std::vector<NodeId>> private_allocs;  ///< By the loop's range.
  Memory memory;
  /// Puts a fused top-level value into `memory` after all.
  std::function<void(NodeId)> materialize;

  /// An End stands for its loop, which may run for the sake of something else in it.
  bool runs(NodeId node) const {
    return executed[graph.op(node) == Op::End ? graph.closed_range(node) : node];
  }
};

/// Turns one top-level statement into a routine. Everything before it has run, so loop bounds and
/// outer scalars are constants here, and a statement on scalars alone leaves nothing to run.
class Translator {
 public:
  explicit Translator(Context& context)
      : context_(context), graph_(context.graph), memory_(context.memory) {}

  Routine& routine() { return builder_.routine(); }

  // statements.cpp
  void statement(NodeId node);
  /// Stores each element of a value, in `memory` or, inside a loop, in a private array.
  void materialize(NodeId node);
  void observe(NodeId node);

 private:
  void loop(NodeId end);
  void view(NodeId node);
  void store(NodeId node);
  void mma(NodeId node);
  void param(NodeId node);
  void checks(NodeId node);
  void define_scalar(NodeId node);
  ArrayId writable(NodeId storage);
  /// The block that is the whole of a value, if there is one.
  const Block* block_of(NodeId value);

  // tensors.cpp
  void fill(ArrayId target, NodeId node);
  void fill_reduce(ArrayId target, NodeId node);
  void fill_pad(ArrayId target, NodeId node);
  void fill_constant(ArrayId target, Bits bits);
  void sweep(int64_t count, const std::function<void(const Affine&)>& body);

  // elements.cpp
  Id element(NodeId node, const Affine& position);
  /// The same from the node's operands, for any node that can be fused, and for a load.
  Id compute(NodeId node, const Affine& position);
  Id moved_element(NodeId node, std::vector<Affine> at);
  Id padded_element(NodeId node, std::vector<Affine> at);
  Id stacked_element(NodeId node, const std::vector<Affine>& at);

  // operands.cpp
  bool is_top_level(NodeId node) const { return context_.schedule.place[node] == kTopLevel; }
  Id scalar(NodeId node);
  /// An i32 scalar, or the offset of memory in its storage.
  Affine affine(NodeId node);
  /// Records how an i32 scalar in a loop depends on the counters, if it is affine in them.
  void note_affine(NodeId node);
  /// An index or offset that is at most `most` whenever it is used.
  Affine offset(NodeId node, int64_t most, NodeId into);
  ArrayId array(NodeId node);

  static constexpr size_t kMostTerms = 8;

  Context& context_;
  const Graph& graph_;
  Memory& memory_;
  Builder builder_;
  std::unordered_map<NodeId, Id> scalars_;
  std::unordered_map<NodeId, Affine> affines_;
  std::unordered_map<NodeId, ArrayId> arrays_;
  /// The last element of each node that the current expression has asked for.
  std::map<NodeId, std::pair<Affine, Id>> elements_;
};

}  // namespace uir::eval
