#include "grade/difference.hpp"

#include <fmt/format.h>

#include <vector>

namespace uir {
namespace {

/// Takes in the stretches of wrong elements from left to right, in constant memory.
class Stretches {
 public:
  void add(size_t start, size_t length) {
    if (stretches_ == 0) first_ = start, length_ = length;
    if (stretches_ == 1) period_ = start - first_;
    regular_ = regular_ && length == length_ && start == first_ + stretches_ * period_;
    if (stretches_ < kMostListed) {
      listed_.push_back(length == 1 ? fmt::to_string(start)
                                    : fmt::format("{} to {}", start, start + length - 1));
    }
    ++stretches_;
    count_ += length;
    end_ = start + length;
  }

  Difference summary(size_t size) const { return {count_, first_, pattern(size)}; }

 private:
  static constexpr size_t kMostListed = 6;

  std::string pattern(size_t size) const {
    if (count_ == 0) return "";
    if (count_ == size) return size == 1 ? "its only one" : "all of them";
    if (stretches_ == 1 && (first_ == 0 || end_ == size)) {
      return fmt::format("the {}{}", first_ == 0 ? "first" : "last",
                         count_ == 1 ? "" : fmt::format(" {}", count_));
    }
    if (stretches_ > 2 && regular_) {
      return fmt::format("{} in every {}, from index {} to index {}", length_, period_, first_,
                         end_ - 1);
    }
    return fmt::format(
        "{} {}{}", count_ == 1 ? "index" : "indices", fmt::join(listed_, ", "),
        stretches_ > kMostListed ? fmt::format(", and more up to {}", end_ - 1) : "");
  }

  size_t stretches_ = 0;
  size_t count_ = 0;
  size_t first_ = 0;
  size_t end_ = 0;
  size_t length_ = 0;
  size_t period_ = 0;
  bool regular_ = true;
  std::vector<std::string> listed_;
};

}  // namespace

Difference difference(const Buffer& expected, const Buffer& actual) {
  if (expected == actual) return {};
  const size_t size = expected.size();
  Stretches stretches;
  for (size_t start = 0, end = 0; start < size; start = ++end) {
    while (end < size && !same_bits(expected.dtype, expected.get(end), actual.get(end))) ++end;
    if (end > start) stretches.add(start, end - start);
  }
  return stretches.summary(size);
}

}  // namespace uir
