#pragma once

#include <optional>
#include <vector>

#include "eval/product.hpp"
#include "eval/routine.hpp"

namespace uir::eval {

/// A loop nest that does nothing but `c[...] += a[...] * b[...]`, or the same with the square of
/// their difference, with its loops sorted by what they index, outermost first. Layouts do not
/// matter: it may be a convolution, or transposed.
struct Contraction {
  Id a = kNone;  ///< A Load.
  Id b = kNone;  ///< A Load.
  Id c = kNone;  ///< The Store.
  DType dtype = DType::F32;
  Summand summand = Summand::Product;
  std::vector<Id> batches;
  std::vector<Id> rows;     ///< a and c.
  std::vector<Id> columns;  ///< b and c. Vectors run along these.
  std::vector<Id> folds;    ///< Not c.
};

/// The accesses of the update, if the loop's body ends in one. It sorts no loops.
std::optional<Contraction> match_update(const Routine& routine, Id innermost);

/// Nothing unless the loop is such a nest, and wide enough both ways to gain from tiles.
std::optional<Contraction> match_contraction(const Routine& routine, Id loop);

/// The offsets at which it finds its elements, from those of its first iteration.
Product product_of(const Routine& routine, const Contraction& contraction);

}  // namespace uir::eval
