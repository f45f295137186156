// Elementwise ops, and the sugar that expands to them.

#include "elaborate/formula.hpp"
#include "elaborate/type_rules.hpp"
#include "ir/math.hpp"

namespace uir::type_rules {
namespace {

using enum DType;

constexpr DTypes kAnyValue{Bool, I8, I32, F32};
constexpr DTypes kNumber{I32, F32};
constexpr DTypes kNumberOrBool{I32, F32, Bool};

NodeId element_operand(Arguments& args, size_t position, DTypes allowed) {
  const NodeId x = args.value(position, allowed);
  if (args.graph.is_scalar(x)) return x;
  return args.closed_value(position, "an elementwise op on more than a scalar");
}

NodeId one_operand(Arguments& args, DTypes allowed) {
  args.expect(1);
  return element_operand(args, 0, allowed);
}

std::array<NodeId, 2> two_operands(Arguments& args, DTypes allowed) {
  args.expect(2);
  const NodeId a = args.value(0);
  const NodeId b = args.value(1);
  if (!args.graph.same_type(a, b)) require_same_type(args, 0, 1);
  if (!args.graph.is_scalar(a) || std::ranges::count(allowed, args.graph.dtype(a)) == 0) {
    element_operand(args, 0, allowed);
    element_operand(args, 1, allowed);
  }
  return {a, b};
}

NodeId binary(Arguments& args, Op op, DTypes allowed) {
  return args.graph.make(op, two_operands(args, allowed));
}

NodeId ordered(Arguments& args, Op op) {
  return binary(args, op, args.official() ? kNumberOrBool : kNumber);
}

/// Sugar: `expansion` gets the operands as Formula values.
template <class Expansion>
NodeId unary_sugar(Arguments& args, DTypes allowed, Expansion expansion) {
  const NodeId x = one_operand(args, allowed);
  Formula of(args.graph, args.graph.shape(x));
  return expansion(of(x)).id;
}

template <class Expansion>
NodeId binary_sugar(Arguments& args, DTypes allowed, Expansion expansion) {
  const auto [a, b] = two_operands(args, allowed);
  Formula of(args.graph, args.graph.shape(a));
  return expansion(of(a), of(b)).id;
}

using Value = Formula::Value;

Value negated(Value x) { return x.dtype == F32 ? x * -1.0F : x * -1; }

}  // namespace

void require_same_type(Arguments& args, size_t first, size_t second) {
  const NodeId a = args.node(first);
  const NodeId b = args.node(second);
  if (args.graph.same_type(a, b)) return;
  const bool dtypes = args.graph.dtype(a) != args.graph.dtype(b);
  Diagnostic error = diagnose(dtypes ? Rule::DTypeMismatch : Rule::ShapeMismatch, args.at(second),
                              "`{}` needs one {}, but {} and {}", args.statement.op,
                              dtypes ? "dtype" : "shape", args.typed(first), args.typed(second));
  error.help = dtypes ? "nothing converts implicitly: use `cast`, and write an f32 literal as 1.0"
                      : "nothing broadcasts implicitly: use `expand`, `reshape` or `shrink`";
  throw args.with_definition(args.with_definition(std::move(error), first), second);
}

NodeId add(Arguments& args) { return ordered(args, Op::Add); }
NodeId mul(Arguments& args) { return ordered(args, Op::Mul); }
NodeId max(Arguments& args) { return ordered(args, Op::Max); }
NodeId cmplt(Arguments& args) { return ordered(args, Op::CmpLt); }
NodeId exclusive_or(Arguments& args) { return binary(args, Op::Xor, {I32, Bool}); }
NodeId shl(Arguments& args) { return binary(args, args.official() ? Op::WrapShl : Op::Shl, {I32}); }
NodeId div(Arguments& args) {
  return binary(args, args.official() ? Op::FloorDiv : Op::Div, {I32});
}
NodeId mod(Arguments& args) {
  return binary(args, args.official() ? Op::FloorMod : Op::Mod, {I32});
}

NodeId where(Arguments& args) {
  args.expect(3);
  const std::array operands{element_operand(args, 0, {Bool}), element_operand(args, 1, kAnyValue),
                            element_operand(args, 2, kAnyValue)};
  require_same_type(args, 1, 2);
  if (!args.graph.same_shape(operands[0], operands[1])) {
    throw diagnose(Rule::ShapeMismatch, args.at(0), "`where` needs one shape, but {} and {}",
                   args.typed(0), args.typed(1))
        .advise("nothing broadcasts implicitly: use `expand`");
  }
  return args.graph.make(Op::Where, operands);
}

NodeId cast(Arguments& args) {
  args.expect(1);
  const DType to = args.dtype(kAnyValue);
  const NodeId x = to == I8 ? one_operand(args, {I32, I8}) : one_operand(args, kAnyValue);
  return args.graph.convert(Op::Cast, x, to);
}

NodeId bitcast(Arguments& args) {
  const NodeId x = one_operand(args, kNumber);
  return args.graph.convert(Op::Bitcast, x, args.dtype(kNumber));
}

NodeId detach(Arguments& args) {
  return args.graph.make(Op::Detach, {one_operand(args, kAnyValue)});
}

NodeId of_one_f32(Arguments& args, Op op) {
  return args.graph.make(op, {one_operand(args, {F32})});
}

NodeId neg(Arguments& args) { return unary_sugar(args, kNumber, negated); }

NodeId sub(Arguments& args) {
  return binary_sugar(args, kNumber, [](Value a, Value b) { return a + negated(b); });
}

NodeId fdiv(Arguments& args) {
  return binary_sugar(args, {F32}, [](Value a, Value b) { return a * recip(b); });
}

NodeId relu(Arguments& args) {
  return unary_sugar(args, kNumber,
                     [](Value x) { return x.dtype == F32 ? maximum(x, 0.0F) : maximum(x, 0); });
}

NodeId exp(Arguments& args) {
  return unary_sugar(args, {F32}, [](Value x) { return x.apply(Op::Exp2, F32, x * 1.442695F); });
}

NodeId log(Arguments& args) {
  return unary_sugar(args, {F32}, [](Value x) { return x.apply(Op::Log2, F32, x) * 0.6931472F; });
}

NodeId floor(Arguments& args) { return unary_sugar(args, {F32}, scalar::floor<Value>); }

NodeId cmpeq(Arguments& args) {
  return binary_sugar(args, {I32, Bool}, [](Value a, Value b) {
    if (a.dtype == Bool) return !a.apply(Op::Xor, Bool, a, b);
    const Value less = a < b;
    return select(less, false, select(b < a, false, true));
  });
}

}  // namespace uir::type_rules
