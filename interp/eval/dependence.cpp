#include "eval/dependence.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

namespace uir::eval {
namespace {

/// Past this many pairs of accesses to one array, we do not try.
constexpr size_t kMostPairs = 1 << 14;

/// What tells two iterations of a loop apart: its counter, or a digit of it.
struct Digit {
  Id value = kNone;
  int64_t count = 0;
  Id higher = kNone;  ///< A digit that the two iterations share.
};

/// Whether `a` in one iteration of the loop can be `b` in one with another digit.
bool may_collide(const Routine& routine, Id loop, Digit digit, const Affine& a, const Affine& b) {
  if (digit.count < 2) return false;
  // In a - b, outer values are the same on both sides and may cancel. Inner ones are unrelated.
  Affine outer{a.constant - b.constant};
  std::vector<Affine::Term> free;
  for (const auto& [address, sign] : {std::pair{&a, 1}, std::pair{&b, -1}}) {
    for (Affine::Term term : address->terms) {
      term.scale *= sign;
      if (term.value != digit.higher && routine.is_within(term.value, loop)) {
        free.push_back(term);
      } else {
        outer = outer + Affine{0, {term}};
      }
    }
  }
  free.insert(free.end(), outer.terms.begin(), outer.terms.end());

  // The difference is a multiple of `step` up to `reach`, plus `near`, plus a multiple of `period`.
  const int64_t step = std::abs(a.scale_of(digit.value));
  const int64_t reach = step * (digit.count - 1);
  Bounds whole{outer.constant, outer.constant};
  Bounds near = whole;
  int64_t period = 0;
  for (const Affine::Term& term : free) {
    whole = whole + term.bounds * term.scale;
    if (term.value == digit.value) continue;
    if (std::abs(term.scale) > reach) {
      period = std::gcd(period, term.scale);
    } else {
      near = near + term.bounds * term.scale;
    }
  }
  if (!whole.meets(0, 0)) return false;
  if (step == 0 || a.scale_of(digit.value) != b.scale_of(digit.value)) return true;

  const auto reaches = [&](int64_t least, int64_t most) {
    if (period == 0) return near.meets(least, most);
    return ceiling_quotient(least - near.hi, period) <= floor_quotient(most - near.lo, period);
  };
  return reaches(step, reach) || reaches(-reach, -step);
}

/// The positive constant by which a value divides the loop's counter with one of these ops, or 0.
int64_t divisor_in(const Routine& routine, Id loop, Id value, Op draft, Op official) {
  const Instruction& apply = routine[value];
  if (apply.kind != Kind::Apply || (apply.op != draft && apply.op != official) ||
      apply.operands[0] != loop)
    return 0;
  const Instruction& divisor = routine[apply.operands[1]];
  return divisor.kind == Kind::Constant ? std::max(as_i32(divisor.number), 0) : 0;
}

/// The same for any two iterations. A flat counter often stands for two, as `div t k` and `mod t
/// k`.
bool may_collide(const Routine& routine, Id loop, const Affine& a, const Affine& b) {
  const int64_t count = routine[loop].number;
  if (!may_collide(routine, loop, {loop, count}, a, b)) return false;
  for (const Affine::Term& high : a.terms) {
    const int64_t base = quotient_by(routine, loop, high.value);
    for (const Affine::Term& low : a.terms) {
      if (base == 0 || remainder_by(routine, loop, low.value) != base) continue;
      return may_collide(routine, loop, {high.value, ceiling_quotient(count, base)}, a, b) ||
             may_collide(routine, loop, {low.value, base, high.value}, a, b);
    }
  }
  return true;
}

}  // namespace

int64_t quotient_by(const Routine& routine, Id loop, Id value) {
  return divisor_in(routine, loop, value, Op::Div, Op::FloorDiv);
}

int64_t remainder_by(const Routine& routine, Id loop, Id value) {
  return divisor_in(routine, loop, value, Op::Mod, Op::FloorMod);
}

std::vector<std::vector<Id>> accesses_to_written_arrays(const Routine& routine, Id loop) {
  std::map<ArrayId, std::vector<Id>> by_array;
  routine.walk(loop, [&](Id id) {
    if (routine[id].kind == Kind::Store) by_array[routine[id].array];
  });
  routine.walk(loop, [&](Id id) {
    if (!routine[id].is_access()) return;
    if (const auto found = by_array.find(routine[id].array); found != by_array.end()) {
      found->second.push_back(id);
    }
  });
  std::vector<std::vector<Id>> groups;
  groups.reserve(by_array.size());
  for (auto& [array, accesses] : by_array) groups.push_back(std::move(accesses));
  return groups;
}

bool is_independent(const Routine& routine, Id loop) {
  const auto carries = [&](Id id) { return routine[id].kind == Kind::Carry; };
  if (std::ranges::any_of(routine[loop].body, carries)) return false;
  for (const std::vector<Id>& accesses : accesses_to_written_arrays(routine, loop)) {
    if (routine.is_private(routine[accesses.front()].array, loop)) continue;
    size_t pairs = 0;
    for (const Id store : accesses) {
      if (routine[store].kind != Kind::Store) continue;
      if ((pairs += accesses.size()) > kMostPairs) return false;
      for (const Id other : accesses) {
        if (may_collide(routine, loop, routine[store].address, routine[other].address))
          return false;
      }
    }
  }
  return true;
}

Id only_store(const Routine& routine, const std::vector<Id>& accesses) {
  const auto is_store = [&](Id id) { return routine[id].kind == Kind::Store; };
  if (std::ranges::count_if(accesses, is_store) != 1) return kNone;
  return *std::ranges::find_if(accesses, is_store);
}

std::optional<int64_t> distance(const Routine& routine, Id loop, Id store, Id load) {
  const Affine& written = routine[store].address;
  const Affine& read = routine[load].address;
  const int64_t step = written.scale_of(loop);
  const auto wanders = [&](const Affine::Term& term) { return routine[term.value].loop == loop; };
  if (step == 0 || written.terms != read.terms || std::ranges::any_of(written.terms, wanders) ||
      (written.constant - read.constant) % step != 0) {
    return std::nullopt;
  }
  return (written.constant - read.constant) / step;
}

bool loads_miss_the_store(const Routine& routine, Id loop, const std::vector<Id>& accesses) {
  const Id store = only_store(routine, accesses);
  if (store == kNone) return false;
  bool is_before = true;
  for (const Id id : accesses) {
    if (id == store) {
      is_before = false;
      continue;
    }
    const std::optional<int64_t> delay = distance(routine, loop, store, id);
    const bool misses =
        delay && (*delay < 0 || *delay >= routine[loop].number || (*delay == 0 && is_before));
    if (!misses) return false;
  }
  return true;
}

}  // namespace uir::eval
