#include "lower/prune.hpp"

#include <algorithm>
#include <unordered_set>

#include "kernel/contract.hpp"

namespace uir::lowering {
namespace {

/// Prunes the kernel's body or one function.
class Pruner {
 public:
  Pruner(kernel::Id& next_id, std::unordered_set<uint32_t>& slots)
      : next_id_(next_id), slots_(slots) {}

  void keep(kernel::Id id) { entry(id) = 0; }
  void define(kernel::Id& id) { id = entry(id) = next_id_++; }
  void translate(kernel::Id& id) { id = entry(id); }

  /// From the back, so that users are judged before their operands.
  void sweep(kernel::Body& body) {
    auto kept = body.ops.rbegin();
    for (auto op = kept; op != body.ops.rend(); ++op) {
      if (!is_needed(*op, body)) continue;
      for_each_operand(*op, kernel::kValue, [&](kernel::Id id) { keep(id); });
      for_each_operand(*op, kernel::kSlot, [&](uint32_t slot) { slots_.insert(slot); });
      if (kept != op) *kept = std::move(*op);
      ++kept;
    }
    body.ops.erase(body.ops.begin(), kept.base());
  }

  void renumber(kernel::Body& body) {
    const std::vector<kernel::Literal> literals = std::exchange(body.literals, {});
    std::vector<kernel::Body> children = std::exchange(body.child_bodies, {});
    for (kernel::Op& op : body.ops) {
      for_each_operand(op, kernel::kValue, [&](kernel::Id& id) { translate(id); });
      for_each_operand(op, kernel::kLiteral, [&](uint32_t& index) {
        body.literals.push_back(literals[index]);
        index = body.literals.size() - 1;
      });
      for_each_operand(op, kernel::kChild, [&](uint32_t& index) {
        renumber(body.child_bodies.emplace_back(std::move(children[index])));
        index = body.child_bodies.size() - 1;
      });
      if (op.result != kernel::kNoResult) define(op.result);
    }
  }

 private:
  /// kNoResult until the value is known to be needed; in the end, its new id.
  kernel::Id& entry(kernel::Id id) {
    if (id >= ids_.size()) ids_.resize(id + 1, kernel::kNoResult);
    return ids_[id];
  }

  bool is_needed(const kernel::Op& op, kernel::Body& body) {
    if (op.kind != kernel::Kind::StructuredForLoop) {
      return !contract(op).pure || entry(op.result) != kernel::kNoResult;
    }
    kernel::Body& child = body.child_bodies[op.operands[2]];
    sweep(child);
    return child.ops.size() > 1;  // The first is the LoopIndex.
  }

  kernel::Id& next_id_;
  std::unordered_set<uint32_t>& slots_;
  std::vector<kernel::Id> ids_;
};

}  // namespace

void prune(kernel::Kernel& kernel) {
  kernel::Id next_id = 0;
  std::unordered_set<uint32_t> slots;
  Pruner main(next_id, slots);
  main.sweep(kernel.body);
  main.renumber(kernel.body);
  for (kernel::Function& function : kernel.functions) {
    Pruner pruner(next_id, slots);
    pruner.keep(function.result);
    pruner.sweep(function.body);
    for (kernel::Parameter& parameter : function.parameters) pruner.define(parameter.id);
    pruner.renumber(function.body);
    pruner.translate(function.result);
  }
  std::erase_if(kernel.bindings, [&](const kernel::Binding& binding) {
    return !binding.is_parameter() && !slots.contains(binding.slot);
  });
}

}  // namespace uir::lowering
