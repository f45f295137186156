#include "lower/scalar_ops.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ir/math.hpp"
#include "ir/symbol.hpp"

namespace uir::lowering {
namespace {

/// Lets the formulas of ir/math.hpp build a function's body.
struct FormulaBuilder {
  using Id = kernel::Id;

  Id constant(DType dtype, Bits bits) { return builder.literal(type_of(dtype), bits); }
  Id apply(Op op, DType result, std::initializer_list<Id> operands) {
    return lower_scalar(builder, functions, op, result, operands);
  }

  std::vector<kernel::Function>& functions;
  Builder builder;
};

kernel::Function math_function(std::vector<kernel::Function>& functions, Op op, std::string name) {
  FormulaBuilder formula{functions};
  const Symbol<FormulaBuilder> x{&formula, formula.builder.parameter(Type::F32), DType::F32};
  const auto result = op == Op::Exp2   ? scalar::exp2(x)
                      : op == Op::Log2 ? scalar::log2(x)
                      : op == Op::Sqrt ? scalar::sqrt(x)
                                       : scalar::sin(x);
  return {std::move(name), {{x.id, Type::F32}}, std::move(formula.builder).finish(), result.id};
}

Id call_math(Builder& builder, std::vector<kernel::Function>& functions, Op op, Id argument) {
  const std::string name = fmt::format("{}_f32", name_of(op));
  const size_t index =
      std::ranges::find(functions, name, &kernel::Function::name) - functions.begin();
  if (index == functions.size()) functions.push_back(math_function(functions, op, name));
  return builder.call(name, index, argument);
}

BinOp binary_op(Op op, Type type) {
  const bool logical = type == Type::Bool;
  switch (op) {
    case Op::Add: return logical ? BinOp::Or : BinOp::Add;
    case Op::Mul: return logical ? BinOp::And : BinOp::Mul;
    case Op::Max: return logical ? BinOp::Or : type == Type::F32 ? BinOp::Maximum : BinOp::Max;
    case Op::Xor: return logical ? BinOp::Ne : BinOp::BitXor;
    case Op::CmpLt: return BinOp::Lt;
    case Op::Div: return BinOp::WrappingDiv;
    case Op::Mod: return BinOp::WrappingMod;
    case Op::FloorDiv: return BinOp::FloorDiv;
    case Op::FloorMod: return BinOp::FloorMod;
    default: return BinOp::Shl;
  }
}

}  // namespace

Type type_of(DType dtype) {
  if (dtype == DType::F32) return Type::F32;
  if (dtype == DType::I32) return Type::I32;
  return dtype == DType::I8 ? Type::I8 : Type::Bool;
}

Id lower_scalar(Builder& builder, std::vector<kernel::Function>& functions, Op op, DType result,
                std::span<const Id> operands) {
  using kernel::UnOp;
  const Id a = operands.front();
  const Id b = operands.back();
  const Type type = builder.type(a);
  switch (op) {
    case Op::Detach: return a;
    case Op::Recip: return builder.unary(UnOp::Reciprocal, a);
    case Op::Where: return builder.select(a, operands[1], b);
    case Op::Cast:
    case Op::Saturate:
    case Op::Truncate: return builder.cast(a, type_of(result), op == Op::Truncate);
    case Op::Bitcast:
      if (type == type_of(result)) return a;
      return builder.unary(type == Type::F32 ? UnOp::ToBits : UnOp::FromBits, a);
    case Op::Exp2:
    case Op::Log2:
    case Op::Sqrt:
    case Op::Sin: return call_math(builder, functions, op, a);
    default: break;
  }
  if (type == Type::Bool && op == Op::CmpLt) {
    return builder.binary(BinOp::And, builder.unary(UnOp::LogicalNot, a), b);
  }
  if (type == Type::Bool && op == Op::Xor && builder.constant(b) == 1U) {
    return builder.unary(UnOp::LogicalNot, a);
  }
  return builder.binary(binary_op(op, type), a, b);
}

Id fold_identity(Builder& builder, Op fold, DType dtype) {
  if (dtype == DType::I32) return builder.integer(fold == Op::Max ? INT32_MIN : fold == Op::Mul);
  const float value = fold == Op::Add ? -0.0F : fold == Op::Mul ? 1.0F : -scalar::kInfinity;
  return builder.literal(Type::F32, to_bits(value));
}

}  // namespace uir::lowering
