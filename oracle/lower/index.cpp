#include "lower/index.hpp"

#include <algorithm>

#include "base/undecided.hpp"

namespace uir::lowering {

Bounds Index::bounds() const {
  Bounds sum{constant, constant};
  for (const Term& term : terms) {
    sum.lo += term.factor * term.bounds.lo;
    sum.hi += term.factor * term.bounds.hi;
  }
  return sum;
}

Index& Index::add(const Index& other, int64_t factor) {
  constant += other.constant * factor;
  for (const Term& term : other.terms) {
    const auto same = std::ranges::find(terms, term.id, &Term::id);
    if (same == terms.end()) {
      terms.push_back({term.id, term.factor * factor, term.bounds});
    } else {
      same->factor += term.factor * factor;
    }
  }
  return *this;
}

Index Indexer::within(Id value, int64_t extent) const {
  const Bounds known = builder_.bounds(value);
  const Bounds bounds{std::clamp<int64_t>(known.lo, 0, extent - 1),
                      std::clamp<int64_t>(known.hi, 0, extent - 1)};
  if (bounds.lo == bounds.hi) return {bounds.lo};
  return {0, {{value, 1, bounds}}};
}

Index Indexer::flatten(const Coordinates& coordinates, Dims shape) {
  Index position;
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    position.add(coordinates[axis], stride);
  }
  while (rejoin_one(position)) continue;
  return position;
}

/// Turns one `x / d * d + x % d` back into `x`.
bool Indexer::rejoin_one(Index& index) const {
  for (const Index::Term remainder : index.terms) {
    const auto found = splits_.find(remainder.id);
    if (found == splits_.end()) continue;
    const Split& split = found->second;
    const auto quotient = std::ranges::find(index.terms, split.quotient, &Index::Term::id);
    if (quotient == index.terms.end() || quotient->factor != remainder.factor * split.divisor)
      continue;
    std::erase_if(index.terms, [&](const Index::Term& term) {
      return term.id == remainder.id || term.id == split.quotient;
    });
    index.add(split.dividend, remainder.factor);
    return true;
  }
  return false;
}

Coordinates Indexer::unflatten(Index position, Dims shape) {
  Coordinates coordinates(shape.size());
  const size_t first =
      std::ranges::find_if(shape, [](int64_t extent) { return extent > 1; }) - shape.begin();
  if (first == shape.size()) return coordinates;
  for (size_t axis = shape.size() - 1; axis > first; --axis)
    coordinates[axis] = divide(position, shape[axis]);
  coordinates[first] = std::move(position);
  return coordinates;
}

Index Indexer::divide(Index& index, int64_t divisor) {
  Index rest{index.constant};
  Index quotient;
  for (Index::Term term : index.terms) {
    const bool whole = term.factor % divisor == 0;
    if (whole) term.factor /= divisor;
    (whole ? quotient : rest).terms.push_back(term);
  }
  // Moves whole multiples over, so that the rest starts in 0..divisor-1.
  const int64_t least = rest.bounds().lo;
  quotient.constant = least / divisor - (least % divisor < 0);
  rest.constant -= quotient.constant * divisor;
  index = std::move(quotient);
  const int64_t most = rest.bounds().hi;
  if (most < divisor) return rest;

  const Id dividend = value(rest);
  const Id high = builder_.binary(BinOp::Div, dividend, builder_.integer(divisor));
  const Id low = builder_.binary(BinOp::Mod, dividend, builder_.integer(divisor));
  splits_[low] = {std::move(rest), divisor, high};
  index.add(within(high, most / divisor + 1));
  return within(low, divisor);
}

Id Indexer::value(const Index& index) {
  if (!index.bounds().fits_i32()) {
    throw Undecided("rendering needs an index of up to {}, and a kernel's indices are i32",
                    index.bounds().hi);
  }
  std::vector<Index::Term> terms = index.terms;
  std::ranges::sort(terms, {}, [&](const Index::Term& term) {
    return std::tuple(builder_.depth(term.id), -term.factor, term.id);
  });
  Id sum = builder_.integer(0);
  for (const Index::Term& term : terms) {
    sum = builder_.binary(BinOp::Add, sum,
                          builder_.binary(BinOp::Mul, term.id, builder_.integer(term.factor)));
  }
  return builder_.binary(index.constant < 0 ? BinOp::Sub : BinOp::Add, sum,
                         builder_.integer(std::abs(index.constant)));
}

}  // namespace uir::lowering
