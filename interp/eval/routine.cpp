#include "eval/routine.hpp"

#include <algorithm>

#include "eval/budget.hpp"

namespace uir::eval {

Routine::Routine() {
  code_.reserve(8);
  create({.kind = Kind::Loop, .number = 1});
}

Id Routine::create(Instruction instruction) {
  code_.push_back(std::move(instruction));
  return size() - 1;
}

Id Routine::append(Id loop, Instruction instruction) {
  instruction.loop = loop;
  const Id id = create(std::move(instruction));
  code_[loop].body.push_back(id);
  return id;
}

void Routine::truncate(Id loop, Id first) {
  code_.resize(first);
  std::vector<Id>& body = code_[loop].body;
  while (!body.empty() && body.back() >= first) body.pop_back();
}

bool Routine::is_within(Id id, Id loop) const {
  while (id != kNone && id != loop) id = code_[id].loop;
  return id == loop;
}

bool Routine::holds(Id loop, Kind kind) const {
  return std::ranges::any_of(code_[loop].body,
                             [&](Id id) { return code_[id].kind == kind || holds(id, kind); });
}

std::vector<Id> Routine::chain_ending_in(Id id) const {
  std::vector<Id> chain{id};
  for (id = code_[id].operands[0]; id != kNone && code_[id].is_link; id = code_[id].operands[0]) {
    chain.insert(chain.begin(), id);
  }
  return chain;
}

uint64_t Routine::steps_per_iteration(Id loop) const {
  uint64_t steps = 1;
  for (const Id id : code_[loop].body) {
    const Instruction& instruction = code_[id];
    uint64_t own = instruction.kind == Kind::Load || instruction.kind == Kind::Observe ? 0 : 1;
    if (instruction.kind == Kind::Loop && !instruction.has_dynamic_bound()) {
      own = saturating_multiply(instruction.number, steps_per_iteration(id));
    }
    steps = saturating_add(steps, own);
  }
  return steps;
}

}  // namespace uir::eval
