#include "eval/dependence.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

namespace uir::eval {
namespace {

/// Past this many pairs of accesses to one array, we do not try.
constexpr size_t kMostPairs = 1 << 14;

/// Whether `a` in one iteration of the loop can be `b` in another.
bool may_collide(const Routine& routine, Id loop, const Affine& a, const Affine& b) {
  // In a - b, outer values are the same on both sides and may cancel. Inner ones are unrelated.
  Affine outer{a.constant - b.constant};
  std::vector<Affine::Term> free;
  for (const auto& [address, sign] : {std::pair{&a, 1}, std::pair{&b, -1}}) {
    for (Affine::Term term : address->terms) {
      term.scale *= sign;
      if (routine.is_within(term.value, loop)) {
        free.push_back(term);
      } else {
        outer = outer + Affine{0, {term}};
      }
    }
  }
  free.insert(free.end(), outer.terms.begin(), outer.terms.end());

  // The difference is a multiple of `step` up to `reach`, plus `near`, plus a multiple of `period`.
  const int64_t step = std::abs(a.scale_of(loop));
  const int64_t reach = step * (routine[loop].number - 1);
  Bounds whole{outer.constant, outer.constant};
  Bounds near = whole;
  int64_t period = 0;
  for (const Affine::Term& term : free) {
    whole = whole + term.bounds * term.scale;
    if (term.value == loop) continue;
    if (std::abs(term.scale) > reach) {
      period = std::gcd(period, term.scale);
    } else {
      near = near + term.bounds * term.scale;
    }
  }
  if (!whole.meets(0, 0)) return false;
  if (step == 0 || a.scale_of(loop) != b.scale_of(loop)) return true;

  const auto reaches = [&](int64_t least, int64_t most) {
    if (period == 0) return near.meets(least, most);
    return ceiling_quotient(least - near.hi, period) <= floor_quotient(most - near.lo, period);
  };
  return reaches(step, reach) || reaches(-reach, -step);
}

}  // namespace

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
