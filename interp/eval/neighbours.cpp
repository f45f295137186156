// In `y[i] = f(y[i - 1])`, what a load reads is what the store wrote a few iterations ago.

#include <algorithm>

#include "eval/dependence.hpp"
#include "eval/optimize.hpp"

namespace uir::eval {
namespace {

constexpr int64_t kLongestDelay = 8;

void carry_stored_values(Routine& routine, Id loop, const std::vector<Id>& accesses,
                         std::vector<Id>& before) {
  const Id store = only_store(routine, accesses);
  if (store == kNone) return;
  std::vector<Id> delayed{routine[store].operands[0]};  // By how many iterations.
  for (const Id load : accesses) {
    const int64_t delay = distance(routine, loop, store, load).value_or(0);
    if (delay < 1 || delay > kLongestDelay || delay >= routine[loop].number) continue;
    while (std::ssize(delayed) <= delay) {
      Affine first = routine[store].address;
      first.constant -= first.scale_of(loop) * std::ssize(delayed);
      std::erase_if(first.terms, [&](const Affine::Term& term) { return term.value == loop; });
      Instruction initial = Instruction::load(routine[store].array, first);
      initial.loop = routine[loop].loop;
      before.push_back(routine.create(initial));
      delayed.push_back(routine.create(
          {.kind = Kind::Carry, .operands = {before.back(), delayed.back(), kNone}, .loop = loop}));
      routine[loop].body.insert(routine[loop].body.begin(), delayed.back());
    }
    routine[load] = Instruction::copy(delayed[delay]);
    routine[load].loop = loop;
  }
}

void carry_within(Routine& routine, Id loop) {
  std::vector<Id> body;
  for (const Id id : std::vector(routine[loop].body)) {
    if (routine[id].kind == Kind::Loop && routine[id].mode != Mode::Contraction) {
      if (!routine.is_innermost(id)) {
        carry_within(routine, id);
      } else {
        for (const std::vector<Id>& accesses : accesses_to_written_arrays(routine, id)) {
          carry_stored_values(routine, id, accesses, body);
        }
      }
    }
    body.push_back(id);
  }
  routine[loop].body = std::move(body);
}

}  // namespace

void carry_neighbours(Routine& routine) { carry_within(routine, Routine::kRoot); }

}  // namespace uir::eval
