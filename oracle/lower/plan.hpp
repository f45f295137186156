#pragma once

#include <unordered_map>
#include <vector>

#include "lower/profile.hpp"
#include "program/program.hpp"

namespace uir::lowering {

/// How a value is rendered.
enum class Form : uint8_t {
  Scalar,  ///< It has one element, computed where the schedule puts it.
  Fused,   ///< Each element is computed, or for a load read, by whatever needs it.
  Stored,  ///< It is computed into an array of its own where the schedule puts it.
  Table,   ///< It is a stack of constants, which becomes a constant array.
};

/// The choices of rangeify, made before any code: what runs, what is fused and what is unrolled.
/// Fusion never repeats more than a bounded amount of work or code, nests only to a fixed depth,
/// and never delays a load past a store into its storage.
class Plan {
 public:
  Plan(const Program& program, bool plain);

  /// Whether the outputs need the node. An End counts if its loop runs.
  bool runs(NodeId node) const;
  const std::vector<bool>& marked() const { return marked_; }
  /// What runs, in the order of the text of the loop nest.
  const std::vector<NodeId>& order() const { return order_; }

  Form form(NodeId value) const { return demands_[value].form; }
  bool is_flat(NodeId value) const { return profiles_[value].flat; }
  /// Whether a reduce is best done a row of results at a time, which C compilers can vectorize.
  bool by_rows(NodeId reduce) const;
  bool unrolls(LoopId loop) const { return unrolled_[loop]; }
  bool allows_loops() const { return allows_loops_; }

  /// Places in order(): the node's own, and the last at which its elements are read.
  uint32_t position(NodeId node) const { return positions_[node]; }
  uint32_t last_read(NodeId value) const { return demands_[value].until; }

 private:
  /// What a value's users ask of it.
  struct Demand {
    /// The node that chooses the coordinates at which it is read.
    NodeId reader = kNoNode;
    /// The store whose n-th element needs only the n-th of this value, if that is the only use.
    NodeId in_step_with = kNoNode;
    uint32_t until = 0;
    uint8_t depth = 0;      ///< Fused ops between it and the statement that it is part of.
    bool repeated = false;  ///< An element may be asked for twice.
    bool written = false;   ///< It is wanted whole and in order, to be put in memory.
    Form form = Form::Scalar;
  };

  /// Gives the size of the loop's code, in nodes.
  size_t lay_out(LoopId loop);
  Form choose_form(NodeId value) const;
  Form choose_stack_form(NodeId stack) const;
  bool is_overwritten(NodeId load) const;
  Demand passed_down(NodeId user) const;
  void demand(NodeId value, NodeId user, Demand wish);

  const Graph& graph_;
  const Schedule& schedule_;
  bool plain_;
  bool allows_loops_;
  std::vector<bool> marked_;
  std::vector<NodeId> order_;
  std::vector<uint32_t> positions_;
  std::vector<uint32_t> loop_ends_;
  std::vector<bool> unrolled_;
  size_t copied_nodes_ = 0;
  std::unordered_map<NodeId, std::vector<uint32_t>> writes_;  ///< By storage, their positions.
  std::vector<Profile> profiles_;
  std::vector<Demand> demands_;
};

/// Whether every operand of a stack has one element, so that it can be picked by a constant index
/// without the stack being built.
inline bool stacks_scalars(const Graph& graph, NodeId node) {
  return graph.op(node) == Op::Stack && graph.elements(graph.operand(node)) == 1;
}

}  // namespace uir::lowering
