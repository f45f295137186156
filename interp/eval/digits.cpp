// One counter often stands for two, as `div t k` and `mod t k`. As two loops they are affine.

#include <algorithm>
#include <map>

#include "eval/dependence.hpp"
#include "eval/optimize.hpp"

namespace uir::eval {
namespace {

/// The least number that the counter is divided by and that divides its count, or 0.
int64_t base_of(const Routine& routine, Id loop) {
  const int64_t count = routine[loop].number;
  int64_t base = count;
  routine.walk(loop, [&](Id id) {
    const int64_t divisor =
        std::max(quotient_by(routine, loop, id), remainder_by(routine, loop, id));
    if (divisor > 1 && count % divisor == 0) base = std::min(base, divisor);
  });
  return base < count ? base : 0;
}

/// Leaves `low` to count up to `base`, and gives the new loop around it.
Id split_counter(Routine& routine, Id low, int64_t base) {
  std::vector<Id> members;
  routine.walk(low, [&](Id id) { members.push_back(id); });
  const int64_t rounds = std::exchange(routine[low].number, base) / base;
  const Id high = routine.create(
      {.kind = Kind::Loop, .number = rounds, .body = {low}, .loop = routine[low].loop});
  routine[low].loop = high;

  const auto apply = [&](Op op, Id a, Id b) {
    return routine.create({Kind::Apply, op, DType::I32, DType::I32, {a, b, kNone}});
  };
  const Id scaled = apply(Op::Mul, high, routine.constant(base));
  const Id whole = apply(Op::Add, scaled, low);
  routine[scaled].loop = routine[whole].loop = low;
  routine[low].body.insert(routine[low].body.begin(), {scaled, whole});

  struct Meaning {
    Id value = kNone;
    Affine sum;
  };
  const Meaning quotient{high, Affine::of(high, {0, rounds - 1})};
  const Meaning remainder{low, Affine::of(low, {0, base - 1})};
  std::map<Id, Meaning> meanings{{low, {whole, quotient.sum * base + remainder.sum}}};
  for (const Id id : members) {
    const int64_t divisor = quotient_by(routine, low, id);
    if (divisor == base) meanings[id] = quotient;
    if (remainder_by(routine, low, id) == base) meanings[id] = remainder;
    if (divisor > base && divisor % base == 0) {
      const Id rest = routine.constant(divisor / base);
      routine[id].operands = {high, rest, kNone};
    }
    for (Id& operand : routine[id].operands) {
      if (meanings.contains(operand)) operand = meanings[operand].value;
    }
    Affine& address = routine[id].address;
    for (const Affine::Term& term : std::exchange(address.terms, {})) {
      address = address + (meanings.contains(term.value) ? meanings[term.value].sum * term.scale
                                                         : Affine{0, {term}});
    }
  }
  return high;
}

}  // namespace

bool split_counters(Routine& routine) {
  bool has_split = false;
  for (Id loop = Routine::kRoot + 1; loop < routine.size(); ++loop) {
    // A load could lose a term, and so be hoisted past the Check that guards it.
    if (routine[loop].kind != Kind::Loop || routine.holds(loop, Kind::Check)) continue;
    const int64_t base = base_of(routine, loop);
    if (base == 0) continue;
    const Id outer = split_counter(routine, loop, base);
    std::ranges::replace(routine[routine[outer].loop].body, loop, outer);
    has_split = true;
  }
  return has_split;
}

}  // namespace uir::eval
