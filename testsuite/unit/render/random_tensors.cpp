#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "agreement.hpp"

namespace uir::test {
namespace {

using Shape = std::vector<int64_t>;

class TensorWriter {
 public:
  TensorWriter(uint32_t seed, int scale) : random_(seed), scale_(scale), real_(seed % 2 == 0) {}

  std::string write() && {
    size_ = (1 + below(scale_)) * (1 + below(scale_));
    for (int slot = 0; slot < 2; ++slot) {
      std::string data;
      for (int64_t k = 0; k < size_; ++k)
        data += fmt::format(" {}{}", below(19) - 9, real_ ? ".3" : "");
      versions_.push_back(add("buffer {} dtype={} slot={} data=[{}]", size_, dtype(), slot, data));
      values_.push_back({add("load {}", versions_.back()), {size_}});
    }
    counts_ = add("load {}", add("buffer 1 dtype=i32 slot=2 data=[{}]", below(50)));
    for (int64_t steps = 5 + below(40); steps > 0; --steps) {
      Value next = step(pick());
      if (element_count(next.shape) <= 2 * scale_ * scale_ * scale_)
        values_.push_back(std::move(next));
    }
    for (int slot = 3; slot < 6; ++slot) {
      const Value flat = flattened(slot == 3 ? values_.back() : pick());
      const std::string out = add("buffer {} dtype={} slot={}", flat.shape[0], dtype(), slot);
      add("after {} {}", out, add("store {} {}", out, flat.name));
    }
    return std::move(text_);
  }

 private:
  struct Value {
    std::string name;
    Shape shape;
  };

  int64_t below(int64_t limit) { return static_cast<int64_t>(random_() % limit); }
  std::string_view dtype() const { return real_ ? "f32" : "i32"; }
  Value pick() {
    return values_[values_.size() - 1 -
                   below(std::min<int64_t>(below(3) ? 2 : 99, std::ssize(values_)))];
  }

  template <class... Args>
  std::string add(fmt::format_string<Args...> format, Args&&... args) {
    std::string name = fmt::format("%v{}", count_++);
    text_ += fmt::format("{} = {}\n", name, fmt::format(format, std::forward<Args>(args)...));
    return name;
  }

  Value moved(std::string_view op, const Value& x, const Shape& shape) {
    return {add("{} {} shape={}", op, x.name, list_text(shape)), shape};
  }
  Value flattened(const Value& x) { return moved("reshape", x, {element_count(x.shape)}); }

  /// An i32 scalar in 0..limit-1: a literal, or one that only the run knows.
  std::string offset(int64_t limit) {
    if (below(2)) return fmt::to_string(below(limit));
    return add("mod {} {}", add("max {} 0", add("index {} 0", counts_)), limit);
  }

  /// Some value, cut or padded to this shape.
  Value like(const Shape& shape) {
    Value x = pick();
    if (x.shape == shape) return x;
    const int64_t count = element_count(shape);
    const int64_t spare = element_count(x.shape) - count;
    x = flattened(x);
    if (spare > 0) x.name = add("shrink {} {} shape=[{}]", x.name, offset(spare + 1), count);
    if (spare < 0) x.name = add("pad {} pads=[{} {}]", x.name, -spare / 2, -spare + spare / 2);
    return moved("reshape", x, shape);
  }

  Value reshaped(const Value& x) {
    Shape shape;
    for (int64_t left = element_count(x.shape); left > 1; left /= shape.back()) {
      int64_t factor = 1 + below(left);
      while (left % factor != 0) ++factor;
      shape.push_back(factor);
    }
    std::ranges::shuffle(shape, random_);
    return moved("reshape", x, shape);
  }

  Value permuted(const Value& x) {
    Shape order(x.shape.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random_);
    Shape shape;
    for (const int64_t axis : order) shape.push_back(x.shape[axis]);
    return {add("permute {} order={}", x.name, list_text(order)), shape};
  }

  Value expanded(const Value& x) {
    Shape shape = x.shape;
    const auto axis = shape.insert(shape.begin() + below(std::ssize(shape) + 1), 1);
    const Value unit = moved("reshape", x, shape);
    *axis = 1 + below(scale_);
    return moved("expand", unit, shape);
  }

  Value padded(Value x) {
    Shape pads;
    for (int64_t& extent : x.shape) {
      for (int side = 0; side < 2; ++side) extent += pads.emplace_back(below(4) / 2 * below(3));
    }
    return {add("pad {} pads={}", x.name, list_text(pads)), x.shape};
  }

  Value shrunk(Value x) {
    for (int64_t& extent : x.shape) {
      const int64_t spare = below(extent) / 2;
      x.name += " " + offset(spare + 1);
      extent -= spare;
    }
    return moved("shrink", x, x.shape);
  }

  /// Overwrites a buffer, whose old values stay in use.
  Value stored() {
    std::string& version = versions_[below(2)];
    const int64_t count = below(2) ? size_ : 1 + below(size_);
    const std::string view =
        add("shrink {} {} shape=[{}]", version, offset(size_ - count + 1), count);
    std::string x = like({count}).name;
    if (below(2)) x = add("add {} {}", add("load {}", view), x);
    version = add("after {} {}", version, add("store {} {}", view, x));
    return {add("load {}", version), {size_}};
  }

  Value step(Value x) {
    constexpr std::array kFolds{"add", "add", "mul", "max"};
    const int64_t choice = below(13);
    if (choice < 3) return {add("{} {} {}", kFolds[below(4)], x.name, like(x.shape).name), x.shape};
    if (choice == 3) return reshaped(x);
    if (choice == 4) return expanded(x);
    if (choice == 5) return stored();
    if (choice == 6 && below(2)) return {add("stage {}", x.name), x.shape};
    if (choice == 6 || x.shape.empty()) {
      x.name = add("stack {} {}", x.name, like(x.shape).name);
      x.shape.insert(x.shape.begin(), 2);
      return x;
    }
    if (choice == 7) return permuted(x);
    if (choice == 8) return padded(x);
    if (choice == 9) return shrunk(x);
    if (choice == 10)
      return {add("index {} {}", x.name, offset(x.shape[0])), {x.shape.begin() + 1, x.shape.end()}};
    const int64_t popped = below(3) ? 1 : 1 + below(std::ssize(x.shape));
    return {add("reduce {} op={} pop={}", x.name, kFolds[below(4)], popped),
            {x.shape.begin() + popped, x.shape.end()}};
  }

  std::mt19937 random_;
  int64_t scale_;
  bool real_;
  int64_t size_ = 0;
  int count_ = 0;
  std::string counts_;
  std::vector<std::string> versions_;
  std::vector<Value> values_;
  std::string text_;
};

}  // namespace

std::string random_tensor_program(uint32_t seed, int scale) {
  return TensorWriter(seed, scale).write();
}

}  // namespace uir::test
