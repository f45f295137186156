#pragma once

#include <initializer_list>
#include <type_traits>

#include "ir/op.hpp"
#include "ir/types.hpp"

namespace uir {

/// A number whose arithmetic builds code, so that a formula can be written as one. A Builder has
///
///     using Id = ...;
///     Id constant(DType, Bits);
///     Id apply(Op, DType result, std::initializer_list<Id> operands);
///
/// The ops are Add, Mul, Max, CmpLt, Xor, Recip, Where, Cast (from i32), Truncate (of a value that
/// fits), Bitcast, and Div and Mod by a positive constant.
template <class Builder>
struct Symbol {
  Builder* builder;
  typename Builder::Id id;
  DType dtype;

  /// Literals mix with symbols: `x * 0.5F`.
  template <class T>
  Symbol lift(T value) const {
    if constexpr (std::is_same_v<T, Symbol>) {
      return value;
    } else {
      constexpr DType kWide = std::is_same_v<T, float> ? DType::F32 : DType::I32;
      constexpr DType kType = std::is_same_v<T, bool> ? DType::Bool : kWide;
      return {builder, builder->constant(kType, to_bits(value)), kType};
    }
  }

  template <class... Operands>
  Symbol apply(Op op, DType result, Operands... operands) const {
    return {builder, builder->apply(op, result, {lift(operands).id...}), result};
  }

  Symbol operator+(auto b) const { return apply(Op::Add, dtype, *this, b); }
  Symbol operator*(auto b) const { return apply(Op::Mul, dtype, *this, b); }
  Symbol operator/(int32_t b) const { return apply(Op::Div, dtype, *this, b); }
  Symbol operator%(int32_t b) const { return apply(Op::Mod, dtype, *this, b); }
  Symbol operator<(auto b) const { return apply(Op::CmpLt, DType::Bool, *this, b); }
  Symbol operator>(auto b) const { return apply(Op::CmpLt, DType::Bool, b, *this); }
  Symbol operator!() const { return apply(Op::Xor, dtype, *this, true); }

  template <class A, class B>
  friend Symbol select(Symbol condition, A a, B b) {
    const Symbol chosen = condition.lift(a);
    return condition.apply(Op::Where, chosen.dtype, condition, chosen, b);
  }
  template <class B>
  friend Symbol maximum(Symbol a, B b) {
    return a.apply(Op::Max, a.dtype, a, b);
  }
  friend Symbol recip(Symbol x) { return x.apply(Op::Recip, DType::F32, x); }
  friend Symbol to_f32(Symbol x) { return x.apply(Op::Cast, DType::F32, x); }
  friend Symbol to_i32(Symbol x) { return x.apply(Op::Truncate, DType::I32, x); }
  friend Symbol f32_from_bits(Symbol x) { return x.apply(Op::Bitcast, DType::F32, x); }
  friend Symbol bits_of_f32(Symbol x) { return x.apply(Op::Bitcast, DType::I32, x); }
  friend Symbol like(Symbol kind, float value) { return kind.lift(value); }
};

}  // namespace uir
