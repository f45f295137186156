#include <algorithm>

#include "fuzz/writer.hpp"

namespace uir::fuzz {

Value Writer::offset(int64_t most, Ranges allowed, int depth) {
  std::vector<const Loop*> counters;
  for (const Loop& loop : loops_) {
    const bool usable = (loop.counter.open & ~allowed) == 0 && loop.axis != Axis::Device;
    if (usable && loop.most <= most) counters.push_back(&loop);
  }
  if (!counters.empty() && dice_.percent(65)) {
    const Loop& loop = *dice_.among(counters);
    Value term = loop.counter;
    if (dice_.percent(15))
      term = apply("add", {apply("mul", {term, integer(-1)}), integer(loop.most)});
    const int64_t stride =
        dice_.between(1, std::clamp<int64_t>(most / std::max<int64_t>(loop.most, 1), 1, 5));
    if (stride > 1) term = apply("mul", {term, integer(stride)});
    const int64_t rest = most - stride * loop.most;
    if (rest == 0 || dice_.percent(30)) return term;
    return apply("add", {term, offset(rest, allowed & ~term.open, depth - 1)});
  }
  if (depth > 0 && !differentiating_ && sometimes(Feature::SymbolicOffsets, 55)) {
    const auto x = recent([&](const Value& value) {
      return value.shape.empty() && value.dtype == DType::I32 && (value.open & ~allowed) == 0;
    });
    if (x) return symbolic_offset(*x, most, allowed, depth - 1);
  }
  return integer(dice_.percent(30) ? most : dice_.between(0, most));
}

Value Writer::symbolic_offset(const Value& x, int64_t most, Ranges allowed, int depth) {
  const auto condition = [&] { return emit("cmplt", {x, literal(DType::I32)}, DType::Bool); };
  const auto another = [&] { return offset(most, allowed, depth); };
  switch (dice_.below(8)) {
    case 0: return apply("add", {apply("mod", {x, integer(most / 2 + 1)}), integer(most / 2)});
    case 1: return apply("max", {apply("mod", {x, integer(most + 1)}), integer(0)});
    case 2: return apply("where", {condition(), another(), another()});
    case 3: return apply("mul", {convert(condition(), DType::I32), integer(most)});
    case 4: {
      const int64_t divisor = dice_.between(2, 3);
      const Value dividend = confine(x, (most + 1) * divisor - 1);
      if (dice_.percent(60)) return apply("div", {dividend, integer(divisor)});
      return apply("div", {apply("mul", {dividend, integer(-1)}), integer(-divisor)});
    }
    case 5:
      return emit("index", {stack_of({confine(x, most), another()}), confine(x, 1)}, DType::I32);
    default: return confine(x, most);
  }
}

Value Writer::confine(const Value& x, int64_t most) {
  const Value positive = apply("max", {x, splat(DType::I32, 0, x.shape)});
  return apply("mod", {positive, splat(DType::I32, most + 1, x.shape)});
}

Value Writer::depending_on(Value x, Ranges ranges) {
  for (auto loop = loops_.rbegin(); loop != loops_.rend(); ++loop) {
    if ((loop->counter.open & ranges & ~x.open) == 0) continue;
    const Value carrier = x.dtype == DType::I32 ? loop->carrier : convert(loop->carrier, x.dtype);
    x = apply(x.dtype == DType::Bool ? "xor" : "add", {x, carrier});
  }
  return x;
}

}  // namespace uir::fuzz
