#pragma once

#include <optional>
#include <span>

#include "ir/math.hpp"
#include "ir/op.hpp"
#include "ir/scalar.hpp"

namespace uir {

constexpr bool can_fail(Op op) { return op >= Op::Div && op <= Op::Truncate; }

/// Whether an elementwise op has a run-time error on these operands.
constexpr bool fails(Op op, Bits a, Bits b) {
  switch (op) {
    case Op::Div:
    case Op::Mod: return b == 0;
    case Op::Shl: return b > 31;
    case Op::Truncate: return !scalar::fits_i32(as_f32(a));
    default: return false;
  }
}

/// How `assert` compares: -0.0 equals 0.0, and NaN equals NaN.
constexpr bool same_value(DType dtype, Bits a, Bits b) {
  return same_bits(dtype, a, b) || (dtype == DType::F32 && as_f32(a) == as_f32(b));
}

/// Calls `use` with an elementwise op's arithmetic: a total function of one, two or three Bits, of
/// a stateless type of its own, so that `use` can compile a loop around it. `from` is the dtype of
/// the last operand and `to` that of the result.
template <class Use>
decltype(auto) with_arithmetic(Op op, DType from, DType to, Use&& use) {
  const bool real = from == DType::F32;
  switch (op) {
    case Op::Add:
      if (real) return use([](Bits a, Bits b) { return to_bits(as_f32(a) + as_f32(b)); });
      if (from == DType::Bool) return use([](Bits a, Bits b) { return a | b; });
      return use([](Bits a, Bits b) { return a + b; });
    case Op::Mul:
      if (real) return use([](Bits a, Bits b) { return to_bits(as_f32(a) * as_f32(b)); });
      return use([](Bits a, Bits b) { return a * b; });
    case Op::Max:
      if (!real) return use([](Bits a, Bits b) { return as_i32(a) > as_i32(b) ? a : b; });
      return use([](Bits a, Bits b) { return to_bits(scalar::maximum(as_f32(a), as_f32(b))); });
    case Op::CmpLt:
      if (real) return use([](Bits a, Bits b) { return to_bits(as_f32(a) < as_f32(b)); });
      return use([](Bits a, Bits b) { return to_bits(as_i32(a) < as_i32(b)); });
    case Op::Xor: return use([](Bits a, Bits b) { return a ^ b; });
    case Op::Recip: return use([](Bits a) { return to_bits(scalar::recip(as_f32(a))); });
    case Op::Where: return use([](Bits condition, Bits a, Bits b) { return condition ? a : b; });
    case Op::Exp2: return use([](Bits a) { return to_bits(scalar::exp2(as_f32(a))); });
    case Op::Log2: return use([](Bits a) { return to_bits(scalar::log2(as_f32(a))); });
    case Op::Sqrt: return use([](Bits a) { return to_bits(scalar::sqrt(as_f32(a))); });
    case Op::Sin: return use([](Bits a) { return to_bits(scalar::sin(as_f32(a))); });
    case Op::Div:
      return use([](Bits a, Bits b) { return to_bits(scalar::divide(as_i32(a), as_i32(b))); });
    case Op::Mod:
      return use([](Bits a, Bits b) { return to_bits(scalar::remainder(as_i32(a), as_i32(b))); });
    case Op::FloorDiv:
      return use(
          [](Bits a, Bits b) { return to_bits(scalar::floor_divide(as_i32(a), as_i32(b))); });
    case Op::FloorMod:
      return use(
          [](Bits a, Bits b) { return to_bits(scalar::floor_remainder(as_i32(a), as_i32(b))); });
    case Op::Shl:
    case Op::WrapShl: return use([](Bits a, Bits count) { return a << count % 32; });
    case Op::Truncate:
    case Op::Saturate: return use([](Bits a) { return to_bits(scalar::saturate(as_f32(a))); });
    case Op::Bitcast:
      if (real && to == DType::I32)
        return use([](Bits a) { return is_nan(a) ? kCanonicalNan : a; });
      break;
    case Op::Cast:
      if (from == to) break;
      if (real) return use([](Bits a) { return to_bits(as_f32(a) != 0.0F); });
      if (to == DType::Bool) return use([](Bits a) { return to_bits(a != 0); });
      if (to == DType::F32) return use([](Bits a) { return to_bits(scalar::to_f32(as_i32(a))); });
      if (to == DType::I8) return use([](Bits a) { return to_bits(as_i32(a << 24) >> 24); });
      break;
    default: break;
  }
  return use([](Bits a) { return a; });
}

/// One element of an elementwise op, or nothing on a run-time error.
std::optional<Bits> compute(Op op, DType from, DType to, std::span<const Bits> operands);

}  // namespace uir
