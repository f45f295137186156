#include "eval/machine.hpp"

#include <algorithm>

namespace uir::eval {

Machine::Machine(const Code& code, Budget& budget, const Observer& observer)
    : code(code),
      budget(budget),
      kernels(code.isa),
      slots(code.routine.size()),
      observer_(observer) {
  const Routine& routine = code.routine;
  for (Id id = 0; id < routine.size(); ++id) {
    if (routine[id].kind == Kind::Constant) slots[id] = routine[id].number;
  }
  arrays.reserve(routine.arrays.size());
  for (const Array& array : routine.arrays) arrays.push_back(array.data);
  allocate(Routine::kRoot);
}

Machine::Machine(const Machine& parent, Id loop)
    : code(parent.code),
      budget(parent.budget),
      kernels(parent.kernels),
      slots(parent.slots),
      arrays(parent.arrays),
      observer_(parent.observer_) {
  allocate(loop);
}

void Machine::allocate(Id loop) {
  for (ArrayId id = 0; id < arrays.size(); ++id) {
    if (!code.routine.is_private(id, loop)) continue;
    const int64_t words = code.routine.arrays[id].size * code.copies[id];
    private_arrays_.push_back(budget.allocate(words, Contents::Anything));
    arrays[id] = private_arrays_.back().get();
  }
  if (code.register_words == 0) return;
  registers_ = budget.allocate(code.registers * code.register_words, Contents::Zeros);
  vectors_.resize(code.registers);
  for (uint32_t k = 0; k < code.registers; ++k) overwrite(kRegister + k);
}

void Machine::trap(Id check) const {
  const Instruction& instruction = code.routine[check];
  if (code.routine.is_optimized) throw Trap{instruction.node};
  throw Trap{instruction.node,
             true,
             slots[instruction.operands[0]],
             slots[instruction.operands[1]],
             evaluate(instruction.address),
             counters_around(check)};
}

void Machine::observe(Id instruction) const {
  const Instruction& shown = code.routine[instruction];
  const int64_t first = evaluate(shown.address);
  observer_(shown.node, first, {arrays[shown.array] + first, static_cast<size_t>(shown.number)},
            counters_around(instruction));
}

int64_t Machine::evaluate(const Affine& sum) const {
  int64_t total = sum.constant;
  for (const Affine::Term& term : sum.terms) {
    const Bits bits = slots[term.value];
    total += term.scale * (term.bounds.lo < 0 ? as_i32(bits) : int64_t{bits});
  }
  return total;
}

std::vector<Counter> Machine::counters_around(Id instruction) const {
  std::vector<Counter> counters;
  for (Id id = code.routine[instruction].loop; id != kNone; id = code.routine[id].loop) {
    const NodeId range = code.routine[id].node;
    if (range != kNoNode) counters.push_back({range, as_i32(slots[id])});
  }
  std::ranges::reverse(counters);
  return counters;
}

}  // namespace uir::eval
