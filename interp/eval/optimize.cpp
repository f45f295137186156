#include "eval/optimize.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "eval/roles.hpp"

namespace uir::eval {
namespace {

class Hoister {
 public:
  explicit Hoister(Routine& routine) : routine_(routine), depth_(routine.size()) {}

  void hoist_from(Id loop) {
    for (const Id id : std::exchange(routine_[loop].body, {})) {
      Instruction& instruction = routine_[id];
      if (instruction.kind == Kind::Loop) {
        depth_[id] = depth_[loop] + 1;
        hoist_from(id);
      } else if (can_move(instruction)) {
        instruction.loop = earliest_loop(instruction);
      }
      routine_[instruction.loop].body.push_back(id);
    }
  }

 private:
  // A Check moves too, and so stays ahead of the load that it guards.
  bool can_move(const Instruction& instruction) const {
    return !instruction.is_access() || !routine_.arrays[instruction.array].written;
  }

  Id earliest_loop(const Instruction& instruction) const {
    Id earliest = Routine::kRoot;
    Instruction::for_each_input(instruction, [&](Id input) {
      const Id known_in = routine_[input].kind == Kind::Loop ? input : routine_[input].loop;
      if (depth_[known_in] > depth_[earliest]) earliest = known_in;
    });
    return earliest;
  }

  Routine& routine_;
  std::vector<uint32_t> depth_;
};

bool can_merge(const Routine& routine, Id outer, Id inner) {
  if (routine[inner].kind != Kind::Loop) return false;
  bool can = true;
  routine.walk(inner, [&](Id id) {
    const Instruction& instruction = routine[id];
    const Affine& address = instruction.address;
    const bool is_own = instruction.is_access() && routine.arrays[instruction.array].scope == outer;
    can = can && !is_own &&
          address.scale_of(outer) == address.scale_of(inner) * routine[inner].number &&
          std::ranges::none_of(instruction.operands,
                               [&](Id operand) { return operand == outer || operand == inner; });
  });
  return can;
}

/// Gives the loop that now stands for `outer`.
Id merge_within(Routine& routine, Id outer) {
  for (Id& id : routine[outer].body) {
    if (routine[id].kind == Kind::Loop) id = merge_within(routine, id);
  }
  if (outer == Routine::kRoot || routine[outer].body.size() != 1) return outer;
  const Id inner = routine[outer].body.front();
  if (!can_merge(routine, outer, inner)) return outer;

  const int64_t count = routine[inner].number *= routine[outer].number;
  routine.walk(inner, [&](Id id) {
    std::vector<Affine::Term>& terms = routine[id].address.terms;
    std::erase_if(terms, [&](const Affine::Term& term) { return term.value == outer; });
    for (Affine::Term& term : terms) {
      if (term.value == inner) term.bounds.hi = count - 1;
    }
  });
  routine[inner].loop = routine[outer].loop;
  return inner;
}

bool has_written_loops(const Routine& routine) {
  return std::ranges::any_of(routine[Routine::kRoot].body, [&](Id id) {
    return routine[id].kind == Kind::Loop && routine[id].node != kNoNode;
  });
}

/// The passes that never do harm. Gives the cost of the plan.
double finish(Routine& routine, const Tuning& tuning, unsigned threads) {
  hoist_invariants(routine);
  merge_loops(routine);
  find_contractions(routine);
  promote_cells(routine);
  carry_neighbours(routine);
  forward_copies(routine);
  remove_dead_code(routine);
  const double cost = plan_loops(routine, tuning, threads);
  link_chains(routine);
  return cost;
}

}  // namespace

void remove_dead_code(Routine& routine) {
  std::vector<bool> live(routine.size());
  std::vector<Id> pending;
  const auto keep = [&](Id id) {
    if (id == kNone || live[id]) return;
    live[id] = true;
    pending.push_back(id);
  };
  routine.walk(Routine::kRoot, [&](Id id) {
    if (routine[id].kind == Kind::Store || routine[id].kind == Kind::Check) keep(id);
  });
  while (!pending.empty()) {
    const Instruction& instruction = routine[pending.back()];
    pending.pop_back();
    keep(instruction.loop);
    Instruction::for_each_input(instruction, keep);
  }
  for (Id id = 0; id < routine.size(); ++id) {
    std::erase_if(routine[id].body, [&](Id member) { return !live[member]; });
  }
}

void forward_copies(Routine& routine) {
  std::vector<Id> source(routine.size());
  std::iota(source.begin(), source.end(), 0);
  std::vector<Id> order;
  routine.walk(Routine::kRoot, [&](Id id) {
    order.push_back(id);
    if (routine[id].is_copy()) source[id] = source[routine[id].operands[0]];
  });
  // A Carry changes as an iteration ends, so what needs it from then on needs a copy.
  std::map<Id, Id> last_values;
  const auto forward = [&](Id user, Id value, bool is_next) {
    value = source[value];
    const Id loop = routine[value].loop;
    if (routine[value].kind != Kind::Carry) return value;
    if (routine.is_within(user, loop) && !(is_next && routine[user].loop == loop)) return value;
    const auto [copy, is_new] = last_values.try_emplace(value);
    if (is_new) copy->second = routine.append(loop, Instruction::copy(value));
    return copy->second;
  };
  for (const Id id : order) {
    for (size_t k = 0; k < 3 && routine[id].operands[k] != kNone; ++k) {
      const Id forwarded =
          forward(id, routine[id].operands[k], routine[id].kind == Kind::Carry && k == 1);
      routine[id].operands[k] = forwarded;
    }
    for (Affine::Term term : std::exchange(routine[id].address.terms, {})) {
      term.value = forward(id, term.value, false);
      routine[id].address = routine[id].address + Affine{0, {term}};
    }
  }
}

void hoist_invariants(Routine& routine) { Hoister(routine).hoist_from(Routine::kRoot); }

void merge_loops(Routine& routine) { merge_within(routine, Routine::kRoot); }

void optimize(Routine& routine, const Tuning& tuning, unsigned threads) {
  routine.is_optimized = true;
  // Only a run that is not optimized says where a Check failed.
  routine.walk(Routine::kRoot, [&](Id id) {
    if (routine[id].kind == Kind::Check) routine[id].address = {};
  });
  remove_dead_code(routine);
  if (!has_written_loops(routine)) {
    finish(routine, tuning, threads);
    return;
  }
  // These two can also do harm, so the result of each is planned and the cheapest is kept.
  Routine reshaped = routine;
  double least = finish(routine, tuning, threads);
  for (const auto reshape : {split_counters, isolate_products}) {
    if (!reshape(reshaped)) continue;
    remove_dead_code(reshaped);
    Routine candidate = reshaped;
    const double cost = finish(candidate, tuning, threads);
    if (cost >= least && tuning.batch_from != 0) continue;
    least = cost;
    routine = std::move(candidate);
  }
}

}  // namespace uir::eval
