#pragma once

#include <unordered_map>
#include <vector>

#include "ir/types.hpp"
#include "lower/builder.hpp"

namespace uir::lowering {

/// An index kept as a sum, so that a chain of movement ops cancels before any code is made.
struct Index {
  struct Term {
    Id id = 0;
    int64_t factor = 1;
    Bounds bounds;  ///< Of the value, on runs with no run-time error.
  };

  int64_t constant = 0;
  std::vector<Term> terms;

  Bounds bounds() const;
  /// Adds `other` times a positive factor.
  Index& add(const Index& other, int64_t factor = 1);
  friend Index operator+(Index a, const Index& b) { return std::move(a.add(b)); }
};

/// One index for each axis.
using Coordinates = std::vector<Index>;

class Indexer {
 public:
  explicit Indexer(Builder& builder) : builder_(builder) {}

  /// A value that is known to lie in 0..extent-1.
  Index within(Id value, int64_t extent) const;

  /// The position in row-major order, and back.
  Index flatten(const Coordinates& coordinates, Dims shape);
  Coordinates unflatten(Index position, Dims shape);

  /// Makes the code, summing outer loops' terms first so that they are hoisted.
  Id value(const Index& index);

 private:
  /// How a remainder came about.
  struct Split {
    Index dividend;
    int64_t divisor = 1;
    Id quotient = 0;
  };

  /// Gives the remainder, and leaves the quotient in `index`.
  Index divide(Index& index, int64_t divisor);
  bool rejoin_one(Index& index) const;

  Builder& builder_;
  std::unordered_map<Id, Split> splits_;
};

}  // namespace uir::lowering
