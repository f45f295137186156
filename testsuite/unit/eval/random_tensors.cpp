#include <numeric>

#include "random_programs.hpp"
#include "script.hpp"

namespace uir::test {
namespace {

using Shape = std::vector<int64_t>;

class TensorWriter {
 public:
  explicit TensorWriter(uint32_t seed) : script_(seed), real_(!script_.one_in(3)) {}

  std::string write() {
    values_.push_back(input(random_shape()));
    for (int step = 0; step < 14; ++step) {
      const Value from = script_.one_in(4) ? script_.pick(values_) : values_.back();
      const Value next = element_count(from.shape) > kLarge ? reduced(from) : transformed(from);
      values_.push_back(next);
    }
    output(values_.back());
    output(script_.pick(values_));
    return script_.text();
  }

 private:
  static constexpr int64_t kLarge = 6000;

  struct Value {
    std::string name;
    Shape shape;
  };

  int64_t random_extent() { return script_.pick({1, 2, 3, 4, 6, 7, 12, 16, 17, 33, 40}); }

  Shape random_shape() {
    Shape shape(1 + script_.below(3));
    for (int64_t& extent : shape) extent = random_extent();
    return shape;
  }

  std::string buffer(int64_t size) {
    return script_.add("buffer {} dtype={} slot={}", size, real_ ? "f32" : "i32", slots_++);
  }

  Value moved(const char* op, const Value& x, const Shape& shape) {
    return {script_.add("{} {} shape={}", op, x.name, list_text(shape)), shape};
  }

  Value input(const Shape& shape) {
    return moved("reshape", {script_.add("load {}", buffer(element_count(shape)))}, shape);
  }

  void output(const Value& x) {
    const std::string to = buffer(element_count(x.shape));
    const Value flat = moved("reshape", x, {element_count(x.shape)});
    script_.add("after {} {}", to, script_.add("store {} {}", to, flat.name));
  }

  /// A new input that is spread along some axes.
  Value broadcast(const Shape& shape) {
    Shape small = shape;
    for (int64_t& extent : small) extent = script_.one_in(2) ? 1 : extent;
    return shape.empty() ? input(shape) : moved("expand", input(small), shape);
  }

  Value transformed(const Value& x) {
    if (x.shape.empty()) return moved("expand", x, random_shape());
    switch (script_.below(12)) {
      case 0: return permuted(x);
      case 1: return regrouped(x);
      case 2: return padded(x);
      case 3: return shrunk(x);
      case 4: return reduced(x);
      case 5: return grown(x);
      case 6:
      case 7: return contracted(x);
      case 8: return stacked(x);
      default: return combined(x);
    }
  }

  Value permuted(const Value& x) {
    Shape order(x.shape.size());
    std::iota(order.begin(), order.end(), 0);
    script_.shuffle(order);
    Value result{script_.add("permute {} order={}", x.name, list_text(order))};
    for (const int64_t axis : order) result.shape.push_back(x.shape[axis]);
    return result;
  }

  Value regrouped(const Value& x) {
    Shape shape(1 + script_.below(3), 1);
    for (int64_t rest = element_count(x.shape), factor = 2; rest > 1; ++factor) {
      for (; rest % factor == 0; rest /= factor) shape[script_.below(shape.size())] *= factor;
    }
    return moved("reshape", x, shape);
  }

  Value padded(const Value& x) {
    Shape pads;
    Shape shape = x.shape;
    for (int64_t& extent : shape) {
      for (int side = 0; side < 2; ++side) extent += pads.emplace_back(script_.below(3));
    }
    return {script_.add("pad {} pads={}", x.name, list_text(pads)), shape};
  }

  Value shrunk(const Value& x) {
    Shape offsets;
    Shape shape = x.shape;
    for (int64_t& extent : shape) {
      const int64_t cut = script_.below(extent / 2 + 1);
      offsets.push_back(script_.below(cut + 1));
      extent -= cut;
    }
    return {script_.add("shrink {} {} shape={}", x.name, fmt::join(offsets, " "), list_text(shape)),
            shape};
  }

  Value reduced(const Value& x, const char* fold = nullptr) {
    const size_t popped = x.shape.size() > 2 || script_.one_in(6) ? 1 + script_.below(2) : 1;
    const size_t axes = std::min(popped, x.shape.size());
    if (fold == nullptr) fold = script_.pick({"add", "add", "add", "max", "max", "mul"});
    return {script_.add("reduce {} op={} pop={}", x.name, fold, axes),
            Shape(x.shape.begin() + axes, x.shape.end())};
  }

  Value grown(const Value& x) {
    Shape shape = x.shape;
    const auto axis = shape.insert(shape.begin() + script_.below(shape.size() + 1), 1);
    const Value thin = moved("reshape", x, shape);
    *axis = random_extent();
    return moved("expand", thin, shape);
  }

  Value contracted(const Value& x) {
    const Value a = grown(x);
    const Value b = broadcast(a.shape);
    return reduced(permuted({script_.add("mul {} {}", a.name, b.name), a.shape}), "add");
  }

  Value stacked(const Value& x) {
    Shape shape = x.shape;
    shape.insert(shape.begin(), 2);
    Value both{script_.add("stack {} {}", combined(x).name, x.name), shape};
    if (script_.one_in(2)) return both;
    return {script_.add("index {} {}", both.name, script_.below(2)), x.shape};
  }

  Value combined(const Value& x) {
    const Value peer = script_.pick(values_);
    const std::string y = peer.shape == x.shape ? peer.name : broadcast(x.shape).name;
    if (script_.one_in(5)) {
      const std::string less = script_.add("cmplt {} {}", x.name, y);
      return {script_.add("where {} {} {}", less, y, script_.add("neg {}", x.name)), x.shape};
    }
    if (script_.one_in(4) && real_) {
      return {script_.add("{} {}", script_.pick({"sin", "sin", "exp2", "floor", "recip"}), x.name),
              x.shape};
    }
    if (script_.one_in(4) && !real_) {
      const std::string one = moved("expand", {"1"}, x.shape).name;
      const std::string divisor = script_.add("max {} {}", y, one);
      return {script_.add("{} {} {}", script_.pick({"div", "mod"}), x.name, divisor), x.shape};
    }
    return {script_.add("{} {} {}", script_.pick({"add", "sub", "mul", "max"}), x.name, y),
            x.shape};
  }

  Script script_;
  bool real_;
  int slots_ = 0;
  std::vector<Value> values_;
};

}  // namespace

std::string random_tensor_program(uint32_t seed) { return TensorWriter(seed).write(); }

}  // namespace uir::test
