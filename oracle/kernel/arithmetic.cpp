#include "kernel/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace uir::kernel {
namespace {

float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }

/// The integer that the bits stand for.
int64_t widen(Type type, uint32_t bits) {
  return type == Type::U32 ? int64_t{bits} : int64_t{static_cast<int32_t>(bits)};
}

template <class Number>
int64_t saturate(Type type, Number value) {
  if (type == Type::I8) return static_cast<int64_t>(std::clamp<Number>(value, INT8_MIN, INT8_MAX));
  if (type == Type::U32) return static_cast<int64_t>(std::clamp<Number>(value, 0, UINT32_MAX));
  return static_cast<int64_t>(std::clamp<Number>(value, INT32_MIN, INT32_MAX));
}

template <class Number>
std::optional<bool> compare(BinOp op, Number a, Number b) {
  switch (op) {
    case BinOp::Eq: return a == b;
    case BinOp::Ne: return a != b;
    case BinOp::Lt: return a < b;
    case BinOp::Gt: return a > b;
    case BinOp::Le: return a <= b;
    case BinOp::Ge: return a >= b;
    default: return std::nullopt;
  }
}

float float_result(BinOp op, float a, float b) {
  const bool second_is_less = b < a || (a == b && std::signbit(b));
  switch (op) {
    case BinOp::Add: return a + b;
    case BinOp::Sub: return a - b;
    case BinOp::Mul: return a * b;
    case BinOp::Div: return a / b;
    case BinOp::Min: return second_is_less || std::isnan(a) ? b : a;
    case BinOp::Max: return second_is_less || std::isnan(b) ? a : b;
    default: return second_is_less || std::isnan(a) ? a : b;
  }
}

/// Wide enough for the product of two u32.
__extension__ using Wide = __int128;

int64_t floor_quotient(int64_t a, int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }

/// The exact result, before it wraps. A signed divisor is not zero.
Wide integer_result(BinOp op, Type type, int64_t a, int64_t b) {
  using enum BinOp;
  const auto word = static_cast<uint32_t>(a);
  const auto count = static_cast<int>(b & 31);
  switch (op) {
    case Add:
    case WrappingAdd: return a + b;
    case Sub:
    case WrappingSub: return a - b;
    case Mul: return Wide{a} * b;
    case Div:
    case WrappingDiv: return b == 0 ? UINT32_MAX : a / b;
    case Mod:
    case WrappingMod: return b == 0 ? 0 : a % b;
    case FloorDiv: return b == 0 ? -1 : floor_quotient(a, b);
    case FloorMod: return b == 0 ? a : a - floor_quotient(a, b) * b;
    case BitAnd: return a & b;
    case BitOr: return a | b;
    case BitXor: return a ^ b;
    case Shl: return word << count;
    case Shr: return a >> count;
    case And: return a != 0 && b != 0;
    case Or: return a != 0 || b != 0;
    case AbsDiff: return std::abs(a - b);
    case Min: return std::min(a, b);
    case SaturatingAdd: return saturate(type, a + b);
    case SaturatingSub: return saturate(type, a - b);
    case SaturatingMul: return saturate(type, Wide{a} * b);
    case RotateLeft: return std::rotl(word, count);
    case RotateRight: return std::rotr(word, count);
    case MulHigh: return (Wide{a} * b) >> 32;
    default: return std::max(a, b);
  }
}

bool division_fails(BinOp op, int64_t a, int64_t b) {
  if (op == BinOp::Div || op == BinOp::Mod) return b == 0 || (a == INT32_MIN && b == -1);
  return (op == BinOp::WrappingDiv || op == BinOp::WrappingMod) && b == 0;
}

/// Computed in double, so that the one rounding to f32 hides the C library's last-place errors.
double real_result(UnOp op, double x) {
  using enum UnOp;
  switch (op) {
    case Negate: return -x;
    case Abs: return std::fabs(x);
    case Sqrt: return std::sqrt(x);
    case Floor: return std::floor(x);
    case Ceil: return std::ceil(x);
    case Round: return std::round(x);
    case Trunc: return std::trunc(x);
    case Sign: return std::isnan(x) ? x : (x > 0) - (x < 0);
    case InverseSqrt: return 1 / std::sqrt(x);
    case Cos: return std::cos(x);
    case Sin: return std::sin(x);
    case Tan: return std::tan(x);
    case Acos: return std::acos(x);
    case Asin: return std::asin(x);
    case Atan: return std::atan(x);
    case Cosh: return std::cosh(x);
    case Sinh: return std::sinh(x);
    case Tanh: return std::tanh(x);
    case Exp: return std::exp(x);
    case Exp2: return std::exp2(x);
    case Log: return std::log(x);
    case Log2: return std::log2(x);
    default: return 1 / x;
  }
}

uint32_t reversed(uint32_t bits) {
  uint32_t result = 0;
  for (int k = 0; k < 32; ++k) result = result << 1 | (bits >> k & 1);
  return result;
}

}  // namespace

uint32_t bits_of(float value) {
  return std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(value);
}

std::optional<uint32_t> apply(BinOp op, Type type, uint32_t a, uint32_t b, bool in_range) {
  if (type == Type::F32) {
    if (const auto truth = compare(op, as_float(a), as_float(b))) return *truth;
    return bits_of(float_result(op, as_float(a), as_float(b)));
  }
  const int64_t x = widen(type, a);
  const int64_t y = widen(type, b);
  if (const auto truth = compare(op, x, y)) return *truth;
  if (type == Type::I32 && division_fails(op, x, y)) return std::nullopt;
  const Wide exact = integer_result(op, type, x, y);
  if (in_range && saturate(type, exact) != exact) return std::nullopt;
  return static_cast<uint32_t>(exact);
}

uint32_t apply(UnOp op, Type type, uint32_t a) {
  using enum UnOp;
  switch (op) {
    case BitNot: return ~a;
    case LogicalNot: return a == 0;
    case Popcount: return std::popcount(a);
    case Clz: return std::countl_zero(a);
    case Ctz: return std::countr_zero(a);
    case ReverseBits: return reversed(a);
    case Unpack4Low: return a & 15;
    case Unpack4High: return a >> 4 & 15;
    case Unpack8Low: return a & 255;
    case Unpack8High: return a >> 24;
    case IsNan: return std::isnan(as_float(a));
    case IsInf: return std::isinf(as_float(a));
    case IsFinite: return std::isfinite(as_float(a));
    case ToBits:
    case FromBits: return bits_of(as_float(a));
    default:
      return type == Type::F32 ? bits_of(static_cast<float>(real_result(op, as_float(a)))) : 0 - a;
  }
}

std::optional<uint32_t> convert(Type from, Type to, uint32_t a, bool in_range) {
  if (from == to) return a;
  if (from != Type::F32) {
    if (to == Type::F32) return bits_of(static_cast<float>(widen(from, a)));
    if (to == Type::I8) return ((a & 255) ^ 128) - 128;
    return to == Type::Bool ? a != 0 : a;
  }
  const double whole = std::trunc(as_float(a));
  if (to == Type::Bool) return as_float(a) != 0;
  const int64_t result = std::isnan(whole) ? 0 : saturate(to, whole);
  if (in_range && static_cast<double>(result) != whole) return std::nullopt;
  return static_cast<uint32_t>(result);
}

uint32_t apply(AtomicOp op, Type type, uint32_t old, uint32_t value, uint32_t expected) {
  using enum AtomicOp;
  const bool less = widen(type, value) < widen(type, old);
  switch (op) {
    case Add: return old + value;
    case Or: return old | value;
    case And: return old & value;
    case Xor: return old ^ value;
    case Min: return less ? value : old;
    case Max:
    case LruUpdate: return less ? old : value;
    case Exchange: return value;
    case FetchNand: return ~(old & value);
    default: return old == expected ? value : old;
  }
}

BinOp bin_op_of(ReduceOp op) {
  using enum BinOp;
  constexpr std::array kOps{Add, Mul, Min, Max, BitAnd, BitOr, BitXor};
  return kOps[static_cast<size_t>(op)];
}

}  // namespace uir::kernel
