#include "eval/contraction.hpp"

#include <algorithm>

#include "eval/dependence.hpp"
#include "eval/lanes.hpp"
#include "eval/optimize.hpp"

namespace uir::eval {
namespace {

constexpr int64_t kFewestEachWay = 3;
/// Each class of loops becomes a table of offsets.
constexpr int64_t kLongestTable = 1 << 22;

/// Three loads, a product, a sum and a store. A difference is another product and another sum.
constexpr size_t length_of_update(Summand summand) { return summand == Summand::Product ? 6 : 8; }

/// The loops of a nest in which each holds at most one other, and everything else in it.
bool flatten_nest(const Routine& routine, Id loop, std::vector<Id>& loops, std::vector<Id>& work) {
  for (Id next = loop; next != kNone;) {
    loops.push_back(std::exchange(next, kNone));
    for (const Id id : routine[loops.back()].body) {
      if (routine[id].kind != Kind::Loop) {
        work.push_back(id);
      } else if (std::exchange(next, id) != kNone) {
        return false;
      }
      if (work.size() > length_of_update(Summand::SquaredDifference)) return false;
    }
  }
  return true;
}

bool is_arithmetic(const Instruction& instruction, Op op) {
  return instruction.kind == Kind::Apply && instruction.op == op && instruction.to != DType::Bool;
}

/// x, if the value is x times -1.
Id negated_by(const Routine& routine, Id value) {
  const Instruction& product = routine[value];
  if (!is_arithmetic(product, Op::Mul)) return kNone;
  const Instruction& factor = routine[product.operands[1]];
  const Bits minus_one = product.to == DType::F32 ? to_bits(-1.0F) : to_bits(-1);
  return factor.kind == Kind::Constant && factor.number == minus_one ? product.operands[0] : kNone;
}

/// Looks through factors that are both `a + b * -1`.
void find_difference(const Routine& routine, Contraction& found) {
  const Instruction& sum = routine[found.a];
  if (found.a != found.b || !is_arithmetic(sum, Op::Add)) return;
  for (const size_t side : {0, 1}) {
    const Id subtracted = negated_by(routine, sum.operands[side]);
    if (subtracted == kNone) continue;
    found.a = sum.operands[1 - side];
    found.b = subtracted;
    found.summand = Summand::SquaredDifference;
  }
}

int64_t iterations(const Routine& routine, const std::vector<Id>& loops) {
  int64_t count = 1;
  for (const Id loop : loops) count *= routine[loop].number;
  return count;
}

std::vector<Bits> offsets_of(const Routine& routine, Id access, const std::vector<Id>& loops) {
  std::vector<Bits> offsets{0};
  offsets.reserve(iterations(routine, loops));
  for (size_t depth = loops.size(); depth-- > 0;) {
    const Id loop = loops[depth];
    const Bits scale = routine[access].address.scale_of(loop);
    const size_t repeated = offsets.size() * (routine[loop].number - 1);
    for (size_t k = 0; k < repeated; ++k) offsets.push_back(offsets[k] + scale);
  }
  return offsets;
}

/// Cycles for each step of the fold: arithmetic on whole vectors, and packing b and c.
double cost_of(const Routine& routine, const Contraction& found) {
  const double rows = iterations(routine, found.rows);
  const int64_t columns = iterations(routine, found.columns);
  const double depth = std::min<int64_t>(iterations(routine, found.folds), 200);
  const auto packing = [&](Id access) {
    const bool is_contiguous = routine[access].address.scale_of(found.columns.back()) == 1;
    return columns * (is_contiguous ? 0.1 : 1.5);
  };
  return rows * ceiling_quotient(columns, kGroup) / 2 + packing(found.b) * (1 + rows / 240) +
         packing(found.c) * 2 * rows / depth;
}

}  // namespace

std::optional<Contraction> match_update(const Routine& routine, Id innermost) {
  const auto is = [&](Id id, Op op) { return is_arithmetic(routine[id], op); };
  if (routine[innermost].body.empty()) return std::nullopt;
  const Id c = routine[innermost].body.back();
  const Instruction& store = routine[c];
  if (store.kind != Kind::Store || !is(store.operands[0], Op::Add)) return std::nullopt;
  const Instruction& sum = routine[store.operands[0]];
  const bool product_first = is(sum.operands[0], Op::Mul);
  const Instruction& old = routine[sum.operands[product_first ? 1 : 0]];
  const Id product = sum.operands[product_first ? 0 : 1];
  if (!is(product, Op::Mul) || old.kind != Kind::Load || old.loop != innermost ||
      old.array != store.array || old.address != store.address) {
    return std::nullopt;
  }
  Contraction found{routine[product].operands[0], routine[product].operands[1], c, sum.to};
  find_difference(routine, found);
  for (const Id factor : {found.a, found.b}) {
    if (routine[factor].kind != Kind::Load || routine[factor].array == store.array ||
        routine.arrays[routine[factor].array].size > INT32_MAX) {
      return std::nullopt;
    }
  }
  return found;
}

std::optional<Contraction> match_contraction(const Routine& routine, Id loop) {
  std::vector<Id> loops;
  std::vector<Id> work;
  if (!flatten_nest(routine, loop, loops, work)) return std::nullopt;
  std::optional<Contraction> found = match_update(routine, loops.back());
  if (!found || work.size() != length_of_update(found->summand)) return std::nullopt;
  for (const Id id : work) {
    for (const Affine::Term& term : routine[id].address.terms) {
      if (std::ranges::count(work, term.value) != 0) return std::nullopt;
    }
  }
  for (const Id factor : {found->a, found->b}) {
    if (std::ranges::count(work, factor) == 0) return std::nullopt;
  }

  for (const Id id : loops) {
    const auto indexes = [&](Id access) { return routine[access].address.scale_of(id) != 0; };
    if (!indexes(found->c)) {
      found->folds.push_back(id);
    } else if (!is_independent(routine, id)) {
      return std::nullopt;
    } else if (indexes(found->a) == indexes(found->b)) {
      found->batches.push_back(id);
    } else {
      (indexes(found->a) ? found->rows : found->columns).push_back(id);
    }
  }
  for (const auto* group : {&found->batches, &found->rows, &found->columns, &found->folds}) {
    const int64_t count = iterations(routine, *group);
    if (count > kLongestTable || (group != &found->batches && count < kFewestEachWay)) {
      return std::nullopt;
    }
  }
  Contraction transposed = *found;
  std::swap(transposed.a, transposed.b);
  std::swap(transposed.rows, transposed.columns);
  return cost_of(routine, transposed) < cost_of(routine, *found) ? transposed : *found;
}

Product product_of(const Routine& routine, const Contraction& contraction) {
  const auto offsets = [&](const std::vector<Id>& loops) {
    return Product::Offsets{offsets_of(routine, contraction.a, loops),
                            offsets_of(routine, contraction.b, loops),
                            offsets_of(routine, contraction.c, loops)};
  };
  return {contraction.dtype,         contraction.summand,          offsets(contraction.batches),
          offsets(contraction.rows), offsets(contraction.columns), offsets(contraction.folds)};
}

void find_contractions(Routine& routine) {
  std::vector<Id> pending = routine[Routine::kRoot].body;
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (routine[id].kind != Kind::Loop) continue;
    if (match_contraction(routine, id)) {
      routine[id].mode = Mode::Contraction;
    } else {
      pending.insert(pending.end(), routine[id].body.begin(), routine[id].body.end());
    }
  }
}

}  // namespace uir::eval
