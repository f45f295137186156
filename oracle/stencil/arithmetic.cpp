#include "stencil/arithmetic.hpp"

#include "ir/arithmetic.hpp"
#include "stencil/declarations.hpp"
#include "stencil/views.hpp"

namespace uir::stencil {
namespace {

constexpr int32_t kMaxExponent = 64;

/// Python's `//` and `%` round down, and the language's round toward zero.
NodeId divide_down(Context& context, Op op, NodeId a, NodeId b) {
  Code& code = context.code;
  const NodeId zero = code.integer(0);
  if (b == zero) context.fail(Fault::Arithmetic, "division by zero");
  // Both sides of a `where` are computed, so a branch that is not taken must not divide by zero.
  if (code.graph.interval(b).contains(0)) b = code.where(context.guard(), b, code.integer(1));

  const NodeId remainder = code.apply(Op::Mod, {a, b});
  const NodeId truncated = code.apply(op, {a, b});
  const Interval divisor = code.graph.interval(b);
  if (code.graph.interval(a).lo >= 0 && divisor.lo > 0) return truncated;
  if (op == Op::Mod && divisor.within(1, INT32_MAX / 2)) {
    return code.apply(Op::Mod, {code.add(remainder, b), b});  // The prover sees this one's range.
  }
  const NodeId above = code.less(zero, remainder);
  const NodeId below = code.less(remainder, zero);
  const NodeId rounded_up = code.where(code.less(b, zero), above, below);
  return code.where(rounded_up, code.add(truncated, op == Op::Mod ? b : code.integer(-1)),
                    truncated);
}

NodeId power(Context& context, const Value& base, const Value& exponent) {
  Code& code = context.code;
  const int32_t count = constant_of(context, exponent, "an exponent");
  if (count < -kMaxExponent || count > kMaxExponent) {
    context.fail(Fault::Arithmetic, "an exponent is between -{0} and {0}", kMaxExponent);
  }
  const auto [x, one] =
      promote(context, base, Number{code.integer(1)}, count < 0 ? DType::F32 : DType::I32);
  NodeId product = count == 0 ? one : x;
  for (int32_t i = 1; i < std::abs(count); ++i) product = code.multiply(product, x);
  return count < 0 ? code.apply(Op::Recip, {product}) : product;
}

/// The operators on dimensions, shifts, domains and indices; nothing if the operands are others.
std::optional<Value> geometry(Context& context, std::string_view mark, const Value& left,
                              const Value& right) {
  const auto amount = [&] {
    const NodeId count = integer_of(context, right);
    return mark == "-" ? context.code.negate(count) : count;
  };
  const bool moves = mark == "+" || mark == "-";
  if (const auto* domain = std::get_if<Domain>(&left); domain != nullptr && mark == "*") {
    return product(context, *domain, context.expect<Domain>(right, "a domain"));
  }
  if (const auto* dimension = std::get_if<const Dimension*>(&left)) {
    if (moves && !(*dimension)->is_connectivity()) return Shift{{*dimension, amount()}};
    if (mark == ">>") {
      const auto& shift = context.expect<Shift>(right, "a neighbor, such as V2E(0)");
      if (shift.front().dimension->from == *dimension) return right;
      context.fail(Fault::Shift, "{} is no connectivity from {}", shift.front().dimension->name,
                   (*dimension)->name);
    }
  }
  if (const auto* first = std::get_if<Shift>(&left)) {
    Shift shift = *first;
    if (moves && !shift.back().dimension->is_connectivity()) {
      shift.back().amount = context.code.add(shift.back().amount, amount());
      return shift;
    }
    if (mark == "|") {
      const auto& then = context.expect<Shift>(right, "a shift");
      shift.insert(shift.end(), then.begin(), then.end());
      if (shift.size() > kMaxNesting) throw LimitExceeded("a shift of over {} steps", kMaxNesting);
      return shift;
    }
  }
  const auto* index = std::get_if<Index>(&left);
  const auto* count = std::get_if<Number>(&right);
  if (moves && index != nullptr && count != nullptr &&
      context.code.graph.dtype(count->node) == DType::I32) {
    Index moved = *index;
    moved.at = context.code.add(moved.at, amount());
    return moved;
  }
  return std::nullopt;
}

/// False for NaN, and true for everything else.
NodeId is_ordered(Code& code, NodeId x) {
  if (code.graph.dtype(x) != DType::F32) return code.truth(true);
  const NodeId below = code.less(x, code.graph.constant(scalar::kInfinity));
  return code.either(below, code.less(code.graph.constant(-scalar::kInfinity), x));
}

}  // namespace

NodeId number_of(Context& context, const Value& value) {
  const Value scalar = read(context, value);
  if (const auto* index = std::get_if<Index>(&scalar)) return index->at;
  if (std::holds_alternative<Field*>(scalar)) {
    context.fail(Fault::Type, "a field is read only as the argument of an applied operator");
  }
  return context.expect<Number>(scalar, "a number").node;
}

NodeId integer_of(Context& context, const Value& value) {
  const NodeId node = number_of(context, value);
  if (context.code.graph.dtype(node) == DType::F32) {
    context.fail(Fault::Type, "expected an int, not a float");
  }
  return context.code.cast(node, DType::I32);
}

NodeId truth_of(Context& context, const Value& value) {
  return context.code.cast(number_of(context, value), DType::Bool);
}

int32_t constant_of(Context& context, const Value& value, std::string_view what) {
  const std::optional<int32_t> constant = context.code.graph.integer(number_of(context, value));
  if (!constant) context.fail(Fault::Type, "{} must be a constant int", what);
  return *constant;
}

bool flag_of(Context& context, const Value& value, std::string_view what) {
  const NodeId flag = truth_of(context, value);
  if (!context.code.is_constant(flag)) context.fail(Fault::Type, "{} must be a constant", what);
  return context.code.is(flag, true);
}

DType wider(DType a, DType b) { return std::max(a, b); }

std::pair<NodeId, NodeId> promote(Context& context, const Value& a, const Value& b, DType least) {
  Code& code = context.code;
  const NodeId left = number_of(context, a);
  const NodeId right = number_of(context, b);
  const DType dtype = wider(least, wider(code.graph.dtype(left), code.graph.dtype(right)));
  return {code.cast(left, dtype), code.cast(right, dtype)};
}

NodeId convert(Context& context, NodeId x, DType dtype) {
  Code& code = context.code;
  if (dtype != DType::I32 || code.graph.dtype(x) != DType::F32) return code.cast(x, dtype);
  if (!code.is_constant(x)) {
    x = code.where(context.guard(), x, code.graph.constant(0.0F));
  } else if (fails(Op::Truncate, code.graph.bits(x), 0)) {
    context.fail(Fault::Arithmetic, "this float does not fit in an int");
  }
  return code.cast(x, dtype);
}

Value negative(Context& context, const Value& operand) {
  return Number{context.code.negate(promote(context, operand, operand).first)};
}

Value binary(Context& context, std::string_view mark, const Value& left, const Value& right) {
  if (auto result = geometry(context, mark, left, right)) return std::move(*result);
  Code& code = context.code;
  if (mark == "**") return Number{power(context, left, right)};
  if (mark == ">>") context.fail(Fault::Type, "`>>` takes a dimension and a neighbor");
  if (mark == "&" || mark == "|") {
    const auto [a, b] = promote(context, left, right, DType::Bool);
    if (code.graph.dtype(a) != DType::Bool) context.fail(Fault::Type, "`{}` takes bools", mark);
    return Number{mark == "&" ? code.both(a, b) : code.either(a, b)};
  }
  const auto [a, b] = promote(context, left, right, mark == "/" ? DType::F32 : DType::I32);
  if (mark == "+") return Number{code.add(a, b)};
  if (mark == "-") return Number{code.subtract(a, b)};
  if (mark == "*") return Number{code.multiply(a, b)};
  if (mark == "/") return Number{code.multiply(a, code.apply(Op::Recip, {b}))};
  if (code.graph.dtype(a) != DType::I32) context.fail(Fault::Type, "`{}` takes ints", mark);
  return Number{divide_down(context, mark == "%" ? Op::Mod : Op::Div, a, b)};
}

NodeId compare(Context& context, std::string_view mark, const Value& left, const Value& right) {
  Code& code = context.code;
  if (mark.starts_with("is")) {
    context.expect<None>(right, "None after `is`");
    return code.truth(std::holds_alternative<None>(left) == (mark == "is"));
  }
  auto [a, b] = promote(context, left, right);
  if (mark.starts_with('>')) std::swap(a, b);
  if (mark.size() == 1) return code.less(a, b);

  NodeId holds = code.negation(code.less(b, a));
  if (mark == "==" || mark == "!=") holds = code.both(holds, code.negation(code.less(a, b)));
  for (const NodeId side : {a, b}) holds = code.both(holds, is_ordered(code, side));
  return mark == "!=" ? code.negation(holds) : holds;
}

Value choose(Context& context, NodeId condition, const Value& then, const Value& otherwise) {
  const Level level = context.step();
  Code& code = context.code;
  if (code.is_constant(condition)) return code.is(condition, true) ? then : otherwise;
  Key first;
  Key second;
  context.identify(then, first);
  context.identify(otherwise, second);
  if (first == second) return then;

  if (as<View>(then) != nullptr && as<View>(otherwise) != nullptr) {
    return context.view(View::Kind::Either, {Number{condition}, then, otherwise}, {});
  }
  if (as<View>(then) != nullptr || as<View>(otherwise) != nullptr) {
    return read_either(context, condition, then, otherwise);
  }
  const auto* a = as<Tuple>(then);
  const auto* b = as<Tuple>(otherwise);
  if (a != nullptr && b != nullptr && a->items.size() == b->items.size()) {
    Tuple merged;
    for (size_t i = 0; i < a->items.size(); ++i) {
      merged.items.push_back(choose(context, condition, a->items[i], b->items[i]));
      merged.present.push_back(code.where(condition, a->present[i], b->present[i]));
    }
    return context.share(std::move(merged));
  }
  const auto* i = std::get_if<Index>(&then);
  const auto* j = std::get_if<Index>(&otherwise);
  if (i != nullptr && j != nullptr && i->dimension == j->dimension) {
    return Index{i->dimension, code.where(condition, i->at, j->at),
                 code.where(condition, i->present, j->present), i->from};
  }
  if ((i == nullptr && !std::holds_alternative<Number>(then)) ||
      (j == nullptr && !std::holds_alternative<Number>(otherwise))) {
    context.fail(Fault::Type, "cannot choose between {} and {} at run time", describe(then),
                 describe(otherwise));
  }
  const auto [x, y] = promote(context, then, otherwise, DType::Bool);
  return Number{code.where(condition, x, y)};
}

}  // namespace uir::stencil
