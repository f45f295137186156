#include <algorithm>
#include <numeric>
#include <utility>

#include "fuzz/writer.hpp"

namespace uir::fuzz {
namespace {

constexpr int64_t kMostElements = 400;
constexpr size_t kMostAxes = 4;

}  // namespace

Value Writer::stack_of(const std::vector<Value>& items) {
  Shape shape = items[0].shape;
  shape.insert(shape.begin(), items.size());
  if (!official() || !sometimes(Feature::Spellings, 60)) {
    return emit("stack", items, items[0].dtype, shape);
  }
  Value list{Term::list(Dims{}), items[0].dtype, shape};
  for (const Value& item : items) {
    list.term.items.push_back(item.term);
    list.open |= item.open;
  }
  return apply("", {list});
}

Value Writer::reshape(const Value& x, const Shape& shape) {
  return emit("reshape", {x}, x.dtype, shape, {list_attribute("shape", shape)});
}

Shape Writer::any_shape() {
  Shape shape{any_extent()};
  for (int axes = has(Feature::Movement) ? dice_.between(0, 2) : 0; axes > 0; --axes) {
    shape.push_back(dice_.between(1, 3));
  }
  std::swap(shape.front(), dice_.among(shape));
  return shape;
}

/// Closed, and with at least one axis.
Value Writer::any_tensor() {
  const auto found = recent([&](const Value& value) {
    return !value.shape.empty() && value.open == 0 &&
           (!differentiating_ || value.dtype == DType::F32);
  });
  if (found && (differentiating_ || dice_.percent(85))) return *found;
  const DType dtype = differentiating_ ? DType::F32 : any_dtype();
  return leaf(dtype, any_shape());
}

void Writer::stack() {
  const auto first = recent([&](const Value& value) {
    if (value.shape.empty()) return true;
    return has(Feature::Movement) && value.open == 0 && value.shape.size() < kMostAxes &&
           count_of(value) <= kMostElements / 4;
  });
  std::vector<Value> items{first ? *first : literal(any_dtype())};
  for (int more = dice_.between(0, 3); more > 0; --more) {
    const Value& like = items.front();
    items.push_back(operand(like.dtype, like.shape, like.shape.empty() ? kAnyRanges : 0));
  }
  std::swap(items.front(), dice_.among(items));
  offer(stack_of(items));
}

void Writer::index() {
  const auto x = recent([](const Value& value) { return !value.shape.empty(); });
  if (!x) return stack();
  std::vector<Value> operands{*x};
  const int taken = dice_.between(1, x->shape.size());
  for (const int64_t extent : std::span(x->shape).first(taken)) {
    const bool unproved = !official() && !differentiating_ && sometimes(Feature::Unguarded, 15);
    operands.push_back(unproved ? integer(dice_.between(-1, extent))
                                : offset(extent - 1, kAnyRanges));
  }
  offer(emit("index", operands, x->dtype, {x->shape.begin() + taken, x->shape.end()}));
}

Value Writer::fold(const Value& x, std::string op, size_t popped) {
  std::vector<Attribute> attributes{{"op", Term::word(std::move(op))}};
  if (popped > 1) attributes.push_back({"pop", number_term(popped)});
  return emit("reduce", {x}, x.dtype, {x.shape.begin() + popped, x.shape.end()}, attributes);
}

void Writer::reduction() {
  Value x = any_tensor();
  if (x.dtype != DType::I32 && x.dtype != DType::F32) x = convert(x, DType::I32);
  const std::string op = dice_.one_of({"add", "add", "max", differentiating_ ? "max" : "mul"});
  offer(fold(x, op, dice_.between(1, x.shape.size())));
}

Value Writer::regroup(const Value& x) {
  Shape shape;
  int64_t rest = count_of(x);
  for (int axes = dice_.between(0, 2); axes > 0; --axes) {
    Shape divisors;
    for (int64_t divisor = 1; divisor <= rest; ++divisor) {
      if (rest % divisor == 0) divisors.push_back(divisor);
    }
    rest /= shape.emplace_back(dice_.among(divisors));
  }
  if (rest > 1 || dice_.percent(50)) shape.push_back(rest);
  return reshape(x, shape);
}

Value Writer::permute(const Value& x) {
  Shape order(x.shape.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t k = order.size(); k > 1; --k) std::swap(order[k - 1], order[dice_.below(k)]);
  Shape shape;
  for (const int64_t axis : order) shape.push_back(x.shape[axis]);
  return emit("permute", {x}, x.dtype, shape, {list_attribute("order", order)});
}

Value Writer::pad(const Value& x) {
  Shape shape = x.shape;
  Shape pads;
  for (int64_t& extent : shape) {
    for (int side = 0; side < 2; ++side) {
      const bool room = element_count(shape) * 3 <= kMostElements;
      extent += pads.emplace_back(room && dice_.percent(50) ? dice_.between(1, 2) : 0);
    }
  }
  return emit("pad", {x}, x.dtype, shape, {list_attribute("pads", pads)});
}

Value Writer::window(const Value& x) {
  std::vector<Value> operands{x};
  Shape shape;
  for (const int64_t extent : x.shape) {
    shape.push_back(dice_.between((extent + 1) / 2, extent));
    operands.push_back(offset(extent - shape.back(), 0));
  }
  return emit("shrink", operands, x.dtype, shape, {list_attribute("shape", shape)});
}

Value Writer::expand(const Value& x) {
  Value from = x;
  Shape shape = x.shape.empty() ? any_shape() : x.shape;
  if (!x.shape.empty() && shape.size() < kMostAxes && sometimes(Feature::Movement, 70)) {
    shape.insert(shape.begin() + dice_.between(0, shape.size()), 1);
    from = reshape(x, shape);
  }
  for (int64_t& extent : shape) {
    if (extent == 1 && element_count(shape) * 3 <= kMostElements) extent = dice_.between(1, 3);
  }
  return emit("expand", {from}, x.dtype, shape, {list_attribute("shape", shape)});
}

Value Writer::rearrange(const Value& x) {
  if (dice_.percent(has(Feature::Movement) ? 6 : 40)) return apply("stage", {x});
  if (!has(Feature::Movement)) return expand(x);
  const auto move = dice_.one_of({&Writer::regroup, &Writer::permute, &Writer::permute,
                                  &Writer::pad, &Writer::window, &Writer::expand});
  return (this->*move)(x);
}

void Writer::movement() {
  const bool from_scalar = !differentiating_ && dice_.percent(20);
  Value x = from_scalar ? operand(any_dtype(), {}, 0) : any_tensor();
  if (from_scalar) x = expand(x);
  const int longest = has(Feature::Movement) ? dice_.one_of({2, 3, 8}) : 1;
  for (int length = dice_.between(1, longest); length > 0; --length) x = rearrange(x);
  offer(x);
}

void Writer::matmul() {
  if (!has(Feature::Movement)) return elementwise();
  Value a = any_tensor();
  if (a.shape.size() != 2 || (a.dtype != DType::I32 && a.dtype != DType::F32)) {
    const DType dtype = sometimes(Feature::Floats, 70) ? DType::F32 : DType::I32;
    a = leaf(dtype, {dice_.between(1, 4), any_extent()});
  }
  const int64_t columns = dice_.between(1, count_of(a) * 4 <= kMostElements ? 4 : 1);
  const Value b = operand(a.dtype, {a.shape[1], columns}, 0);
  offer(emit("matmul", {a, b}, a.dtype, {a.shape[0], columns}));
}

void Writer::gradient() {
  // The path starts afresh, so that nothing which stops a gradient lies on it.
  const Value x = apply("stage", {leaf(DType::F32, any_shape())});
  std::vector<Value> outside = std::exchange(pool_, {x});
  differentiating_ = true;
  for (int count = dice_.between(2, 7); count > 0; --count) {
    const auto step = dice_.one_of(
        {&Writer::elementwise, &Writer::elementwise, &Writer::elementwise, &Writer::elementwise,
         &Writer::movement, &Writer::reduction, &Writer::stack, &Writer::index, &Writer::matmul});
    (this->*step)();
  }
  differentiating_ = false;
  Value y = *std::find_if(pool_.rbegin(), pool_.rend(),
                          [](const Value& value) { return value.dtype == DType::F32; });
  pool_ = std::move(outside);
  for (int order = dice_.percent(15) ? 2 : 1; order > 0; --order) {
    if (dice_.percent(60)) y = apply("mul", {y, leaf(DType::F32, y.shape)});
    if (!y.shape.empty()) y = fold(y, "add", y.shape.size());
    y = apply("gradient", {y, x});
  }
  offer(y);
}

}  // namespace uir::fuzz
