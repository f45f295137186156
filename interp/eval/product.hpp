#pragma once

#include <vector>

#include "eval/parallel.hpp"
#include "eval/simd.hpp"
#include "ir/types.hpp"

namespace uir::eval {

/// What an element of a and one of b add to a sum. Neither's bits depend on which is which.
enum class Summand : uint8_t { Product, SquaredDifference };

/// A batch of matrix products in any layout, given by the offset of each batch, row, column and
/// step of the fold. Offsets add modulo 2^32, and a has fewer than 2^31 elements.
struct Product {
  struct Offsets {
    std::vector<Bits> a;
    std::vector<Bits> b;
    std::vector<Bits> c;

    size_t size() const { return c.size(); }
  };

  DType dtype = DType::F32;
  Summand summand = Summand::Product;
  Offsets batches;
  Offsets rows;
  Offsets columns;
  Offsets folds;
};

/// An array, and the offset to which the others add.
struct Matrix {
  Bits* array = nullptr;
  Bits origin = 0;
};

/// Each element of c takes its summands in order, rounding after every operation.
void accumulate(const Product& product, Matrix a, Matrix b, Matrix c, Isa isa, Crew& crew,
                unsigned threads);

}  // namespace uir::eval
