#include "stencil/witness.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "ir/arithmetic.hpp"

namespace uir::stencil {
namespace {

using Known = std::optional<Bits>;

/// Fixes one counter at a time and evaluates in three-valued logic, so a branch of the search ends
/// as soon as the counters fixed so far decide the condition.
class Search {
 public:
  Search(const Code& code, NodeId condition, NodeId focus) : code_(code), graph_(code.graph) {
    std::set<NodeId> pending{condition};
    while (!pending.empty()) {
      cone_.push_back({pending.extract(std::prev(pending.end())).value()});
      for (const NodeId input : inputs(cone_.back().node)) pending.insert(input);
    }
    std::ranges::reverse(cone_);
    for (Step& step : cone_) {
      for (const NodeId input : inputs(step.node)) {
        step.inputs.push_back(&*std::ranges::lower_bound(cone_, input, {}, &Step::node));
      }
      if (graph_.op(step.node) == Op::Range) counters_.push_back(&step);
    }
    std::stable_partition(counters_.begin(), counters_.end(),
                          [&](const Step* step) { return graph_.has_open(focus, step->node); });
  }

  std::optional<Witness> run() {
    if (!find(0)) return std::nullopt;
    Witness witness{cone_.back().value.has_value()};
    for (const Step& step : cone_) {
      if (step.value) witness.known.emplace(step.node, *step.value);
    }
    return witness;
  }

 private:
  struct Step {
    NodeId node;
    std::vector<const Step*> inputs;
    Known value;
  };

  bool find(size_t fixed) {
    graph_.limits().require(&Limits::steps, steps_ += cone_.size());
    for (Step& step : cone_) step.value = value_of(step);
    if (const Known holds = cone_.back().value) return *holds != 0;
    if (fixed == counters_.size()) return true;
    Step& counter = *counters_[fixed];
    for (int32_t count = 0; count <= graph_.interval(counter.node).hi; ++count) {
      counter.value = to_bits(count);
      if (find(fixed + 1)) return true;
    }
    counter.value.reset();
    return false;
  }

  Nodes inputs(NodeId node) const {
    if (is_elementwise(graph_.op(node))) return graph_.operands(node);
    const bool looks_up =
        graph_.op(node) == Op::Load && code_.tables.contains(graph_.storage(graph_.operand(node)));
    return looks_up ? graph_.operands(graph_.operand(node)).subspan(1) : Nodes{};
  }

  Known value_of(const Step& step) const {
    const Op op = graph_.op(step.node);
    if (op == Op::Const) return graph_.bits(step.node);
    if (step.inputs.empty()) return step.value;
    if (op == Op::Where) {
      const Known& then = step.inputs[1]->value;
      const Known& otherwise = step.inputs[2]->value;
      if (const Known condition = step.inputs[0]->value) return *condition != 0 ? then : otherwise;
      return then == otherwise ? then : std::nullopt;
    }
    std::array<Bits, 2> operands{};
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      const Known operand = step.inputs[i]->value;
      if (!operand) return std::nullopt;
      operands.at(i) = *operand;
    }
    if (op == Op::Load) return entry(graph_.storage(graph_.operand(step.node)), operands[0]);
    return compute(op, graph_.dtype(step.inputs.back()->node), graph_.dtype(step.node),
                   std::span(operands).first(step.inputs.size()));
  }

  Bits entry(NodeId table, size_t index) const {
    Bits bits = 0;
    const auto bytes = graph_.data(table);
    if (!bytes.empty()) std::memcpy(&bits, &bytes[index * sizeof bits], sizeof bits);
    return bits;
  }

  const Code& code_;
  const Graph& graph_;
  std::vector<Step> cone_;  ///< Operands first, and the condition last.
  std::vector<Step*> counters_;
  uint64_t steps_ = 0;
};

}  // namespace

std::optional<Witness> find_witness(const Code& code, NodeId condition, NodeId focus) {
  if (code.is(condition, false)) return std::nullopt;
  return Search(code, condition, focus).run();
}

}  // namespace uir::stencil
