#include "eval/product.hpp"

#include <algorithm>
#include <cstring>

#include "eval/affine.hpp"
#include "eval/parallel.hpp"

namespace uir::eval {
namespace {

/// Six rows of two vectors, two vectors of b and a product fit AVX2's sixteen registers.
constexpr size_t kTileRows = 6;
/// A panel of b this deep stays in the first-level cache.
constexpr size_t kPanelDepth = 192;
constexpr size_t kRowsInTask = 40 * kTileRows;

struct Task {
  const Product& product;
  Matrix a, b, c;
  size_t first_row, end_row;
  size_t first_column, end_column;
};

/// The columns of one tile, wherever they lie in an array.
template <size_t kWidth>
class Columns {
 public:
  Columns(const Bits* offsets, size_t count) : offsets_(offsets), count_(count) {
    is_contiguous_ = count == kWidth;
    for (size_t k = 1; k < count; ++k) is_contiguous_ &= offsets[k] == offsets[0] + k;
  }

  void read(Bits* to, const Bits* array, Bits row) const {
    if (is_contiguous_) {
      std::memcpy(to, array + (row + offsets_[0]), kWidth * sizeof(Bits));
    } else {
      std::fill_n(to, kWidth, 0);
      for (size_t k = 0; k < count_; ++k) to[k] = array[row + offsets_[k]];
    }
  }

  void write(const Bits* from, Bits* array, Bits row) const {
    if (is_contiguous_) {
      std::memcpy(array + (row + offsets_[0]), from, kWidth * sizeof(Bits));
    } else {
      for (size_t k = 0; k < count_; ++k) array[row + offsets_[k]] = from[k];
    }
  }

 private:
  const Bits* offsets_;
  size_t count_;
  bool is_contiguous_;
};

template <class T>
struct Tiles {
  template <int kWords>
  [[gnu::flatten]] static void run(const Task& task) {
    constexpr size_t kWidth = 2 * kWords;
    const Product& product = task.product;
    alignas(64) Bits panel[kPanelDepth][kWidth];
    alignas(64) Bits tile[kTileRows][kWidth] = {};
    for (size_t column = task.first_column; column < task.end_column; column += kWidth) {
      const size_t width = std::min(kWidth, task.end_column - column);
      const Columns<kWidth> of_b(&product.columns.b[column], width);
      const Columns<kWidth> of_c(&product.columns.c[column], width);
      for (size_t fold = 0; fold < product.folds.size(); fold += kPanelDepth) {
        const size_t depth = std::min(kPanelDepth, product.folds.size() - fold);
        for (size_t k = 0; k < depth; ++k) {
          of_b.read(panel[k], task.b.array, task.b.origin + product.folds.b[fold + k]);
        }
        for (size_t row = task.first_row; row < task.end_row; row += kTileRows) {
          const size_t height = std::min(kTileRows, task.end_row - row);
          const Bits* rows_of_a[kTileRows];
          for (size_t r = 0; r < kTileRows; ++r) {
            const Bits offset = product.rows.a[row + std::min(r, height - 1)];
            rows_of_a[r] = task.a.array + (task.a.origin + offset);
          }
          const Bits* const rows_of_c = &product.rows.c[row];
          for (size_t r = 0; r < height; ++r) {
            of_c.read(tile[r], task.c.array, task.c.origin + rows_of_c[r]);
          }
          multiply<kWords>(tile[0], rows_of_a, &product.folds.a[fold], panel[0], depth);
          for (size_t r = 0; r < height; ++r) {
            of_c.write(tile[r], task.c.array, task.c.origin + rows_of_c[r]);
          }
        }
      }
    }
  }

  template <int kWords>
  static void multiply(Bits* tile, const Bits* const* rows, const Bits* folds, const Bits* panel,
                       size_t depth) {
    using Vector [[gnu::vector_size(kWords * sizeof(T)), gnu::may_alias]] = T;
    auto* const stored = reinterpret_cast<Vector*>(tile);
    const auto* b = reinterpret_cast<const Vector*>(panel);
    Vector sums[2 * kTileRows];
#pragma GCC unroll 12
    for (size_t k = 0; k < 2 * kTileRows; ++k) sums[k] = stored[k];
    for (size_t k = 0; k < depth; ++k, b += 2) {
      const ptrdiff_t at = as_i32(folds[k]);
#pragma GCC unroll 6
      for (size_t r = 0; r < kTileRows; ++r) {
        const T a = std::bit_cast<T>(rows[r][at]);
        sums[2 * r] += a * b[0];
        sums[2 * r + 1] += a * b[1];
      }
    }
#pragma GCC unroll 12
    for (size_t k = 0; k < 2 * kTileRows; ++k) stored[k] = sums[k];
  }
};

}  // namespace

void accumulate(const Product& product, Matrix a, Matrix b, Matrix c, Isa isa, unsigned threads) {
  const auto kernel = product.dtype == DType::F32 ? Clones<Tiles<float>>::choose(isa)
                                                  : Clones<Tiles<Bits>>::choose(isa);
  const size_t rows = product.rows.size();
  const size_t columns = product.columns.size();
  const int64_t across = ceiling_quotient(columns, kWidestTile);
  const int64_t down = ceiling_quotient(rows, kRowsInTask);
  const size_t height = ceiling_quotient(rows, down * kTileRows) * kTileRows;
  run_tasks(threads, product.batches.size() * down * across, [&](unsigned, int64_t task) {
    const size_t column = task % across * kWidestTile;
    const size_t row = task / across % down * height;
    const size_t batch = task / across / down;
    kernel({product,
            {a.array, a.origin + product.batches.a[batch]},
            {b.array, b.origin + product.batches.b[batch]},
            {c.array, c.origin + product.batches.c[batch]},
            row,
            std::min(row + height, rows),
            column,
            std::min(column + kWidestTile, columns)});
  });
}

}  // namespace uir::eval
