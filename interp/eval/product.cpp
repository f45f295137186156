#include "eval/product.hpp"

#include <algorithm>
#include <cstring>

#include "eval/affine.hpp"

namespace uir::eval {
namespace {

/// A panel of b this deep stays in the first-level cache.
constexpr size_t kPanelDepth = 192;
constexpr size_t kRowsInTask = 240;
/// The columns of a tile of the widest vectors.
constexpr size_t kColumnsInTask = 32;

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
    for (size_t k = 1; k < count; ++k) is_contiguous_ &= offsets[k] == offsets[0] + k;
  }

  void read(Bits* to, const Bits* array, Bits row) const {
    if (count_ < kWidth) std::fill_n(to, kWidth, 0);
    if (is_contiguous_) return copy(to, array + (row + offsets_[0]));
    for (size_t k = 0; k < count_; ++k) to[k] = array[row + offsets_[k]];
  }

  void write(const Bits* from, Bits* array, Bits row) const {
    if (is_contiguous_) return copy(array + (row + offsets_[0]), from);
    for (size_t k = 0; k < count_; ++k) array[row + offsets_[k]] = from[k];
  }

 private:
  // In pieces of constant size, each of which is a move or two.
  void copy(Bits* to, const Bits* from) const {
#pragma GCC unroll 6
    for (size_t piece = kWidth; piece > 0; piece /= 2) {
      if ((count_ & piece) == 0) continue;
      std::memcpy(to, from, piece * sizeof(Bits));
      to += piece;
      from += piece;
    }
  }

  const Bits* offsets_;
  size_t count_;
  bool is_contiguous_ = true;
};

/// kRows by kVectors vectors of c, which stay in machine registers along a panel of b.
template <class T, Summand kSummand, int kWords, size_t kRows, size_t kVectors>
struct Tile {
  static constexpr size_t kWidth = kVectors * kWords;

  /// Does all of the task's rows, for the tile's width of columns.
  [[gnu::flatten]] static void sweep(const Task& task, size_t column) {
    const Product& product = task.product;
    alignas(64) Bits panel[kPanelDepth][kWidth];
    alignas(64) Bits tile[kRows][kWidth] = {};
    const size_t width = std::min(kWidth, task.end_column - column);
    const Columns<kWidth> of_b(&product.columns.b[column], width);
    const Columns<kWidth> of_c(&product.columns.c[column], width);
    for (size_t fold = 0; fold < product.folds.size(); fold += kPanelDepth) {
      const size_t depth = std::min(kPanelDepth, product.folds.size() - fold);
      for (size_t k = 0; k < depth; ++k) {
        of_b.read(panel[k], task.b.array, task.b.origin + product.folds.b[fold + k]);
      }
      for (size_t row = task.first_row; row < task.end_row; row += kRows) {
        const size_t height = std::min(kRows, task.end_row - row);
        const Bits* rows_of_a[kRows];
        for (size_t r = 0; r < kRows; ++r) {
          const Bits offset = product.rows.a[row + std::min(r, height - 1)];
          rows_of_a[r] = task.a.array + (task.a.origin + offset);
        }
        const Bits* const rows_of_c = &product.rows.c[row];
        for (size_t r = 0; r < height; ++r) {
          of_c.read(tile[r], task.c.array, task.c.origin + rows_of_c[r]);
        }
        multiply(tile[0], rows_of_a, &product.folds.a[fold], panel[0], depth);
        for (size_t r = 0; r < height; ++r) {
          of_c.write(tile[r], task.c.array, task.c.origin + rows_of_c[r]);
        }
      }
    }
  }

  static void multiply(Bits* tile, const Bits* const* rows, const Bits* folds, const Bits* panel,
                       size_t depth) {
    using Vector [[gnu::vector_size(kWords * sizeof(T)), gnu::may_alias]] = T;
    auto* const stored = reinterpret_cast<Vector*>(tile);
    const auto* b = reinterpret_cast<const Vector*>(panel);
    Vector sums[kRows * kVectors];
#pragma GCC unroll 12
    for (size_t k = 0; k < kRows * kVectors; ++k) sums[k] = stored[k];
    for (size_t step = 0; step < depth; ++step, b += kVectors) {
      const ptrdiff_t at = as_i32(folds[step]);
#pragma GCC unroll 12
      for (size_t k = 0; k < kRows * kVectors; ++k) {
        const T a = std::bit_cast<T>(rows[k / kVectors][at]);
        if constexpr (kSummand == Summand::Product) {
          sums[k] += a * b[k % kVectors];
        } else {
          const Vector difference = a - b[k % kVectors];
          sums[k] += difference * difference;
        }
      }
    }
#pragma GCC unroll 12
    for (size_t k = 0; k < kRows * kVectors; ++k) stored[k] = sums[k];
  }
};

template <class T, Summand kSummand>
struct Tiles {
  // Twelve sums, two vectors of b and a product fit AVX2's sixteen registers.
  template <int kWords>
  [[gnu::flatten]] static void run(const Task& task) {
    size_t column = task.first_column;
    for (; column + kWords < task.end_column; column += 2 * kWords) {
      Tile<T, kSummand, kWords, 6, 2>::sweep(task, column);
    }
    if (column < task.end_column) Tile<T, kSummand, kWords, 8, 1>::sweep(task, column);
  }
};

template <class T>
auto tiles_for(Summand summand, Isa isa) {
  return summand == Summand::Product ? Clones<Tiles<T, Summand::Product>>::choose(isa)
                                     : Clones<Tiles<T, Summand::SquaredDifference>>::choose(isa);
}

}  // namespace

void accumulate(const Product& product, Matrix a, Matrix b, Matrix c, Isa isa, Crew& crew,
                unsigned threads) {
  const auto kernel = product.dtype == DType::F32 ? tiles_for<float>(product.summand, isa)
                                                  : tiles_for<Bits>(product.summand, isa);
  const size_t rows = product.rows.size();
  const size_t columns = product.columns.size();
  const int64_t across = ceiling_quotient(columns, kColumnsInTask);
  // A small product is cut finer, to give each thread a task.
  const int64_t down =
      std::min<int64_t>(rows, std::max(ceiling_quotient(rows, kRowsInTask),
                                       ceiling_quotient(threads, product.batches.size() * across)));
  crew.run(threads, product.batches.size() * down * across, [&](unsigned, int64_t task) {
    const size_t column = task % across * kColumnsInTask;
    const size_t band = task / across % down;
    const size_t batch = task / across / down;
    kernel({product,
            {a.array, a.origin + product.batches.a[batch]},
            {b.array, b.origin + product.batches.b[batch]},
            {c.array, c.origin + product.batches.c[batch]},
            rows * band / down,
            rows * (band + 1) / down,
            column,
            std::min(column + kColumnsInTask, columns)});
  });
}

}  // namespace uir::eval
