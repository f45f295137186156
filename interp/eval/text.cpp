#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "eval/eval.hpp"

namespace uir {
namespace {

class TensorPrinter {
 public:
  TensorPrinter(const Tensor& tensor, size_t most) : tensor_(tensor), shown_(tensor.shape) {
    // The longest axis is halved until the rest fits.
    while (!shown_.empty() &&
           static_cast<uint64_t>(element_count(shown_)) > std::max<size_t>(most, 1)) {
      int64_t& longest = *std::ranges::max_element(shown_);
      longest = (longest + 1) / 2;
    }
  }

  std::string print() && {
    print(0, 0);
    return std::move(text_);
  }

 private:
  void print(size_t axis, int64_t position) {
    if (axis == shown_.size()) {
      text_ += literal_text(tensor_.dtype, tensor_.elements[position]);
      return;
    }
    const int64_t extent = tensor_.shape[axis];
    const int64_t gap_at = (shown_[axis] + 1) / 2;
    const int64_t gap = extent - shown_[axis];
    text_ += '[';
    for (int64_t k = 0; k < shown_[axis]; ++k) {
      if (k > 0) text_ += ' ';
      print(axis + 1, position * extent + (k < gap_at ? k : k + gap));
      if (gap > 0 && k + 1 == gap_at) text_ += " ...";
    }
    text_ += ']';
  }

  const Tensor& tensor_;
  std::vector<int64_t> shown_;
  std::string text_;
};

}  // namespace

std::string Tensor::text(size_t most) const {
  return elements.empty() ? "[]" : TensorPrinter(*this, most).print();
}

std::string counters_text(const Program& program, std::span<const Counter> counters) {
  std::string text;
  for (const Counter& counter : counters) {
    fmt::format_to(std::back_inserter(text), "{}{} = {}", text.empty() ? "" : ", ",
                   program.describe(counter.range), counter.count);
  }
  return text;
}

}  // namespace uir
