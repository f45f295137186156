#include "eval/machine.hpp"

#include <algorithm>

namespace uir::eval {

// What a thread writes at each step ends in a spare cache line, which keeps it from the next's.
Machine::Machine(const Code& code, Budget& budget, Crew& crew, const Observer& observer)
    : code(code),
      budget(budget),
      crew(crew),
      kernels(code.isa),
      slots(code.routine.size() + kCacheLine / sizeof(Bits)),
      observer_(observer) {
  if (code.register_words == 0) return;
  registers_ = budget.allocate(code.registers * code.register_words, Contents::Zeros);
  vectors_.resize(code.registers + kCacheLine / sizeof(Bits*));
  for (uint32_t k = 0; k < code.registers; ++k) overwrite(kRegister + k);
}

void Machine::run() {
  const Routine& routine = code.routine;
  for (Id id = 0; id < routine.size(); ++id) {
    if (routine[id].kind == Kind::Constant) slots[id] = routine[id].number;
  }
  arrays.reserve(routine.arrays.size());
  for (const Array& array : routine.arrays) arrays.push_back(array.data);
  allocate_private_arrays(Routine::kRoot);
  run(code.body, slots.data(), 0);
}

void Machine::share(Id loop, int64_t tasks, const std::function<void(Machine&, int64_t)>& work) {
  const unsigned threads = code.routine[loop].threads;
  while (workers_.size() < threads) {
    workers_.push_back(std::make_unique<Machine>(code, budget, crew, observer_));
  }
  for (const auto& worker : std::span(workers_).first(threads)) {
    worker->slots = slots;
    worker->arrays = arrays;
    worker->allocate_private_arrays(loop);
  }
  crew.run(threads, tasks, [&](unsigned worker, int64_t task) { work(*workers_[worker], task); });
  for (const auto& worker : workers_) worker->private_arrays_.clear();
}

void Machine::allocate_private_arrays(Id loop) {
  for (ArrayId id = 0; id < arrays.size(); ++id) {
    if (!code.routine.is_private(id, loop)) continue;
    const int64_t words = code.routine.arrays[id].size * code.copies[id];
    private_arrays_.push_back(budget.allocate(words, Contents::Anything));
    arrays[id] = private_arrays_.back().get();
  }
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
