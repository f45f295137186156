#include <algorithm>
#include <utility>

#include "fuzz/writer.hpp"

namespace uir::fuzz {
namespace {

enum Takes : uint8_t { Integers = 1, Reals = 2, Truths = 4, OfficialTruths = 8, Numbers = 3 };

struct Form {
  std::string_view op;
  int operands;
  int takes;
  Feature needs = Feature::Always;
};

constexpr Form kForms[] = {
    {"add", 2, Numbers | OfficialTruths},
    {"mul", 2, Numbers | OfficialTruths},
    {"max", 2, Numbers | OfficialTruths},
    {"cmplt", 2, Numbers | OfficialTruths},
    {"xor", 2, Integers | Truths},
    {"div", 2, Integers},
    {"mod", 2, Integers},
    {"shl", 2, Integers},
    {"recip", 1, Reals},
    {"bitcast", 1, Numbers, Feature::Math},
    {"detach", 1, Numbers | Truths, Feature::Math},
    {"exp2", 1, Reals, Feature::Math},
    {"log2", 1, Reals, Feature::Math},
    {"sqrt", 1, Reals, Feature::Math},
    {"sin", 1, Reals, Feature::Math},
    {"neg", 1, Numbers, Feature::Sugar},
    {"sub", 2, Numbers, Feature::Sugar},
    {"fdiv", 2, Reals, Feature::Sugar},
    {"relu", 1, Numbers, Feature::Sugar},
    {"exp", 1, Reals, Feature::Sugar},
    {"log", 1, Reals, Feature::Sugar},
    {"floor", 1, Reals, Feature::Sugar},
    {"cmpeq", 2, Integers | Truths, Feature::Sugar},
};

bool accepts(const Form& form, DType dtype, bool official) {
  if (dtype == DType::Bool)
    return (form.takes & (official ? Truths | OfficialTruths : Truths)) != 0;
  return (form.takes & (dtype == DType::F32 ? Reals : Integers)) != 0;
}

}  // namespace

void Writer::elementwise() {
  const std::optional<Value> subject = recent([&](const Value& value) {
    if (differentiating_ && value.dtype != DType::F32) return false;
    return value.shape.empty() || (has(Feature::Tensors) && value.open == 0);
  });
  const bool afresh = !subject || (loops_.empty() && !differentiating_ && dice_.percent(10));
  const Value x = afresh ? literal(any_dtype()) : *subject;
  if (x.dtype == DType::I8 || dice_.percent(x.dtype == DType::Bool ? 25 : 12)) {
    const bool to_byte = call_depth_ == 0 && x.dtype == DType::I32 && sometimes(Feature::Bytes, 50);
    return offer(convert(x, to_byte ? DType::I8 : any_dtype()));
  }
  offer(dice_.percent(x.dtype == DType::Bool ? 50 : 8) ? choose(x) : combine(x));
}

void Writer::chain() {
  Value x = operand(DType::I32, {});
  for (int length = dice_.between(20, 60); length > 0; --length) {
    x = apply(dice_.one_of({"add", "xor", "mul"}), {x, integer(dice_.between(0, 500) * 2 + 1)});
  }
  offer(x);
}

/// Ops on inputs alone. Further along, an edge value has mostly been mixed with something else.
void Writer::table() {
  const DType dtype = any_dtype();
  const auto input = [&] {
    if (!sometimes(Feature::Memory, 70)) return literal(dtype);
    Storage& storage = new_storage(dtype, 1, false, true);
    return read(storage, view(storage.version, integer(0), {}));
  };
  for (int rows = dice_.between(2, 5); rows > 0; --rows) {
    const Value x = input();
    std::vector<Value> outside = std::exchange(pool_, {input()});
    const Value result = dice_.percent(30)
                             ? convert(x, dice_.one_of({DType::Bool, DType::I32, any_dtype()}))
                             : combine(x);
    pool_ = std::move(outside);
    offer(result);
  }
}

/// An assert takes the two zeros for equal, but not their reciprocals.
Value Writer::exposed(const Value& x) {
  const bool possible = x.dtype == DType::F32 && (x.shape.empty() || has(Feature::Tensors));
  return possible ? apply("recip", {x}) : x;
}

Value Writer::combine(const Value& x) {
  std::vector<const Form*> forms;
  for (size_t k = 0; k < std::size(kForms); ++k) {
    const bool liked = (op_mask_ >> k & 1) != 0;
    if (liked && has(kForms[k].needs) && accepts(kForms[k], x.dtype, official())) {
      forms.push_back(&kForms[k]);
    }
  }
  const std::string plainest = x.dtype == DType::Bool ? "xor" : "add";
  const Form form = forms.empty() ? Form{plainest, 2} : *dice_.among(forms);
  const std::string op(form.op);
  if (op == "bitcast") {
    const DType dtype = dice_.one_of({DType::I32, DType::F32});
    return emit(op, {x}, dtype, x.shape, {dtype_attribute(dtype)});
  }
  if (form.operands == 1) return apply(op, {x});

  Value a = x;
  Value b = x;
  if (dice_.percent(88)) {
    const Ranges allowed = x.shape.empty() ? kAnyRanges : 0;
    b = dice_.percent(35) ? leaf(x.dtype, x.shape) : operand(x.dtype, x.shape, allowed);
  }
  if (dice_.percent(30)) std::swap(a, b);
  if (!official() && !sometimes(Feature::Unguarded, 60)) {
    if (op == "div" || op == "mod") b = harmless_divisor(b);
    if (op == "shl" && integer_in(b.term)) b = integer(*integer_in(b.term) & 31);
    if (op == "shl" && !integer_in(b.term)) b = confine(b, 31);
  }
  return emit(op, {a, b}, op.starts_with("cmp") ? DType::Bool : x.dtype, x.shape);
}

Value Writer::harmless_divisor(const Value& divisor) {
  if (const auto number = integer_in(divisor.term)) return *number == 0 ? integer(-1) : divisor;
  return apply("where",
               {convert(divisor, DType::Bool), divisor, splat(DType::I32, 1, divisor.shape)});
}

Value Writer::convert(const Value& x, DType dtype) {
  Value from = x;
  if (dtype == DType::I8 && x.dtype != DType::I32 && x.dtype != DType::I8) {
    from = convert(x, DType::I32);
  } else if (x.dtype == DType::F32 && dtype == DType::I32 && !official() &&
             !sometimes(Feature::Unguarded, 60)) {
    const auto real = [&](float number) { return splat(DType::F32, to_bits(number), x.shape); };
    const Value size = apply("max", {x, apply("mul", {x, real(-1)})});
    const Value fits = emit("cmplt", {size, real(2147483648.0F)}, DType::Bool, x.shape);
    from = apply("where", {fits, x, real(-2.5F)});
  }
  return emit("cast", {from}, dtype, x.shape, {dtype_attribute(dtype)});
}

Value Writer::choose(const Value& x) {
  const Ranges allowed = x.shape.empty() ? kAnyRanges : 0;
  if (x.dtype == DType::Bool) {
    const DType dtype = any_dtype();
    return apply("where", {x, operand(dtype, x.shape, allowed), operand(dtype, x.shape, allowed)});
  }
  const Value other = operand(x.dtype, x.shape, allowed);
  const Value condition = dice_.percent(50) ? emit("cmplt", {x, other}, DType::Bool, x.shape)
                                            : operand(DType::Bool, x.shape, allowed);
  return dice_.percent(50) ? apply("where", {condition, x, other})
                           : apply("where", {condition, other, x});
}

Value Writer::splat(DType dtype, Bits bits, const Shape& shape) {
  Value scalar = literal(dtype, bits);
  if (shape.empty()) return scalar;
  return emit("expand", {scalar}, dtype, shape, {list_attribute("shape", shape)});
}

Value Writer::param(int slot, DType dtype, const Shape& shape, std::optional<Interval> limits) {
  std::vector<Attribute> attributes{dtype_attribute(dtype)};
  if (!shape.empty()) attributes.push_back(list_attribute("shape", shape));
  Value value = emit("param", {integer(slot)}, dtype, shape, std::move(attributes));
  if (limits)
    listing_.statements.back().operands.push_back(Term::list(Shape{limits->lo, limits->hi}));
  return value;
}

void Writer::free_params() {
  for (int slot = dice_.between(0, 2); slot >= 0; --slot) {
    const DType dtype = any_dtype();
    std::optional<Interval> limits;
    if (official() && dtype == DType::I32 && dice_.percent(50)) {
      const auto [lo, hi] = std::minmax({as_i32(any_bits(dtype)), as_i32(any_bits(dtype))});
      limits = {lo, hi};
    }
    offer(param(slot, dtype, {}, limits));
  }
}

void Writer::call() {
  constexpr int kDeepest = 2;
  if (call_depth_ == kDeepest) return elementwise();
  // The official week 1 passes only scalars.
  const bool vectors = !official() || has(Feature::Memory) || has(Feature::Tensors);
  std::vector<Value> operands(1);
  std::vector<Value> params;
  for (int slot = 0, count = dice_.between(1, 3); slot < count; ++slot) {
    const DType dtype = any_dtype();
    const Shape shape = vectors && sometimes(Feature::Stacks, 20) ? Shape{any_extent()} : Shape{};
    std::optional<Interval> limits;
    if (official() && dtype == DType::I32 && shape.empty() && dice_.percent(40)) {
      limits = {0, dice_.between(0, 9)};
    }
    operands.push_back(limits ? offset(limits->hi, 0) : operand(dtype, shape, 0));
    params.push_back(param(slot, dtype, shape, limits));
  }

  std::vector<Value> outside = std::exchange(pool_, params);
  ++call_depth_;
  steps(dice_.between(1, 4));
  // Never a bare param: once inlined, that could be a load, which needs watching.
  const auto inner = recent([&](const Value& value) { return value.shape.empty(); });
  operands[0] = combine(inner ? *inner : literal(DType::I32));
  --call_depth_;
  pool_ = std::move(outside);

  if (dice_.percent(15)) operands.push_back(operand(any_dtype(), {}, 0));
  offer(emit("call", operands, operands[0].dtype));
  if (dice_.percent(60) || official()) return;
  for (size_t k = 0; k < params.size(); ++k) {
    operands[k + 1] = operand(params[k].dtype, params[k].shape, 0);
  }
  offer(emit("call", operands, operands[0].dtype));
}

}  // namespace uir::fuzz
