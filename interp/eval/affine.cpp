#include "eval/affine.hpp"

#include <algorithm>

namespace uir::eval {

Affine Affine::of(Id value, Bounds bounds) {
  if (bounds.lo == bounds.hi) return {bounds.lo};
  return {0, {{value, 1, bounds}}};
}

Bounds Affine::bounds() const {
  Bounds sum{constant, constant};
  for (const Term& term : terms) sum = sum + term.bounds * term.scale;
  return sum;
}

int64_t Affine::scale_of(Id value) const {
  const auto found = std::ranges::find(terms, value, &Term::value);
  return found == terms.end() ? 0 : found->scale;
}

bool Affine::fits_i32() const {
  const auto fits = [](Bounds part) { return part.within(INT32_MIN, INT32_MAX); };
  const auto term_fits = [&](const Term& term) { return fits(term.bounds * term.scale); };
  return fits({constant, constant}) && std::ranges::all_of(terms, term_fits) && fits(bounds());
}

Affine Affine::operator+(const Affine& other) const {
  Affine sum = *this + other.constant;
  for (const Term& term : other.terms) {
    const auto at = std::ranges::lower_bound(sum.terms, term.value, {}, &Term::value);
    if (at == sum.terms.end() || at->value != term.value) {
      sum.terms.insert(at, term);
    } else if ((at->scale += term.scale) == 0) {
      sum.terms.erase(at);
    }
  }
  return sum;
}

Affine Affine::operator*(int64_t factor) const {
  if (factor == 0) return {};
  Affine product{constant * factor, terms};
  for (Term& term : product.terms) term.scale *= factor;
  return product;
}

std::optional<std::pair<Affine, Affine>> Affine::divide(int64_t divisor) const {
  Affine quotient;
  Affine remainder{constant};
  for (const Term& term : terms) {
    const int64_t whole = term.scale / divisor;
    const int64_t rest = term.scale % divisor;
    if (whole != 0) quotient.terms.push_back({term.value, whole, term.bounds});
    if (rest != 0) remainder.terms.push_back({term.value, rest, term.bounds});
  }
  quotient.constant = floor_quotient(remainder.bounds().lo, divisor);
  remainder.constant -= quotient.constant * divisor;
  if (remainder.bounds().hi >= divisor) return std::nullopt;
  return std::pair{std::move(quotient), std::move(remainder)};
}

}  // namespace uir::eval
