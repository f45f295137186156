#include "emit/spelling.hpp"

#include <fmt/format.h>

#include <optional>

#include "kernel/contract.hpp"
#include "kernel/names.hpp"

namespace uir::emit {
namespace {

using kernel::BinOp;
using kernel::UnOp;

/// "FloorDiv" to "floor_div".
std::string snake_case(std::string_view title) {
  std::string text;
  for (const char c : title) {
    const bool upper = c >= 'A' && c <= 'Z';
    if (upper && !text.empty()) text += '_';
    text += upper ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return text;
}

struct Infix {
  std::string_view symbol;
  Level level;
};

std::optional<Infix> infix_for(BinOp op, Type type, bool in_range) {
  using enum BinOp;
  const auto only = [](bool defined, Infix infix) {
    return defined ? std::optional(infix) : std::nullopt;
  };
  const bool never_overflows = type != Type::I32 || in_range;
  switch (op) {
    case Add:
    case WrappingAdd: return only(never_overflows, {"+", Level::Sum});
    case Sub:
    case WrappingSub: return only(never_overflows, {"-", Level::Sum});
    case Mul: return only(never_overflows, {"*", Level::Product});
    case Div: return only(type != Type::U32, {"/", Level::Product});
    case Mod: return only(type != Type::U32, {"%", Level::Product});
    case BitAnd: return Infix{"&", Level::Bitwise};
    case BitOr: return Infix{"|", Level::Bitwise};
    case BitXor: return Infix{"^", Level::Bitwise};
    case Eq: return Infix{"==", Level::Comparison};
    case Ne: return Infix{"!=", Level::Comparison};
    case Lt: return Infix{"<", Level::Comparison};
    case Gt: return Infix{">", Level::Comparison};
    case Le: return Infix{"<=", Level::Comparison};
    case Ge: return Infix{">=", Level::Comparison};
    case And: return Infix{"&&", Level::And};
    case Or: return Infix{"||", Level::Or};
    default: return std::nullopt;
  }
}

/// For an op that has no operator. A body that is not statements is the expression to return.
std::string helper_body(BinOp op, Type type) {
  using enum BinOp;
  const bool real = type == Type::F32;
  const auto saturating = [&](char symbol) {
    if (type == Type::I32) {
      return fmt::format(
          "const int64_t c = (int64_t)a {} b; return c < INT32_MIN ? INT32_MIN : c > INT32_MAX ? "
          "INT32_MAX : (int32_t)c;",
          symbol);
    }
    if (symbol == '-') return std::string("a < b ? 0 : a - b");
    return fmt::format(
        "const uint64_t c = (uint64_t)a {} b; return c > UINT32_MAX ? UINT32_MAX : (uint32_t)c;",
        symbol);
  };
  // Unlike zeros are told apart by their bits: clang 14 at -O2 miscompiles `a + b` in that place.
  const auto choosing = [](std::string_view takes_a, char on_tie) {
    return fmt::format(
        "union {{ float f; uint32_t u; }} x = {{a}}, y = {{b}}; x.u = a == b ? x.u {} y.u : {} ? "
        "x.u : y.u; return x.f;",
        on_tie, takes_a);
  };
  switch (op) {
    case Add:
    case WrappingAdd: return "(int32_t)((uint32_t)a + (uint32_t)b)";
    case Sub:
    case WrappingSub: return "(int32_t)((uint32_t)a - (uint32_t)b)";
    case Mul: return "(int32_t)((uint32_t)a * (uint32_t)b)";
    case Div: return "b == 0 ? UINT32_MAX : a / b";
    case Mod: return "b == 0 ? 0 : a % b";
    case WrappingDiv: return "b == -1 ? (int32_t)(0u - (uint32_t)a) : a / b";
    case WrappingMod: return "b == -1 ? 0 : a % b";
    case FloorDiv:
      return "if (b == 0) return -1; if (b == -1) return (int32_t)(0u - (uint32_t)a); return a / b "
             "- (a % b != 0 && (a < 0) != (b < 0));";
    case FloorMod:
      return "if (b == 0) return a; if (b == -1) return 0; return a % b + (a % b != 0 && (a < 0) "
             "!= (b < 0) ? b : 0);";
    case Shl: return fmt::format("({})((uint32_t)a << (b & 31))", c_type(type));
    case Shr: return "a >> (b & 31)";
    case AbsDiff: return "a < b ? (uint32_t)b - (uint32_t)a : (uint32_t)a - (uint32_t)b";
    case Min: return real ? choosing("a < b || b != b", '|') : "a < b ? a : b";
    case Max: return real ? choosing("a > b || b != b", '&') : "a > b ? a : b";
    case Maximum: return choosing("a > b || a != a", '&');
    case SaturatingAdd: return saturating('+');
    case SaturatingSub: return saturating('-');
    case SaturatingMul: return saturating('*');
    case RotateLeft: return "a << (b & 31) | a >> (-b & 31)";
    case RotateRight: return "a >> (b & 31) | a << (-b & 31)";
    default: return "(uint32_t)((uint64_t)a * b >> 32)";
  }
}

/// Empty for the functions of <math.h> that have the op's name.
std::string_view helper_body(UnOp op) {
  using enum UnOp;
  switch (op) {
    case Negate: return "(int32_t)(0u - (uint32_t)a)";
    case Popcount: return "uint32_t n = 0; for (uint32_t x = a; x != 0; x &= x - 1) n++; return n;";
    case Clz: return "uint32_t n = 32; for (uint32_t x = a; x != 0; x >>= 1) n--; return n;";
    case Ctz: return "uint32_t n = 32; for (uint32_t x = a; x != 0; x <<= 1) n--; return n;";
    case ReverseBits:
      return "uint32_t x = 0; for (int k = 0; k < 32; k++) x = x << 1 | ((uint32_t)a >> k & 1); "
             "return x;";
    case Abs: return "a > 0 ? a : 0.0f - a";
    case Sign: return "a != a ? a : (float)((a > 0) - (a < 0))";
    case IsNan: return "a != a";
    case IsInf: return "a == a && a - a != 0";
    case IsFinite: return "a - a == 0";
    case InverseSqrt: return "(float)(1 / sqrt((double)a))";
    case Unpack4Low: return "a & 15";
    case Unpack4High: return "a >> 4 & 15";
    case Unpack8Low: return "a & 255";
    case Unpack8High: return "a >> 24";
    case ToBits:
      return "union { float f; int32_t i; } pun = {a}; return a != a ? 0x7fc00000 : pun.i;";
    case FromBits: return "union { int32_t i; float f; } pun = {(int32_t)a}; return pun.f;";
    default: return "";
  }
}

Expression prefixed(std::string_view prefix, const Expression& a) {
  return {std::string(prefix) + a.within(Level::Atom), Level::Prefix};
}

}  // namespace

std::string_view c_type(Type type) {
  constexpr std::array<std::string_view, 6> kTypes{"void",    "bool",     "int8_t",
                                                   "int32_t", "uint32_t", "float"};
  return kTypes[static_cast<size_t>(type)];
}

Expression c_literal(kernel::Literal literal) {
  std::string text = to_text(literal);
  // The builtins spare the compiler <math.h>, which takes longer to read than most kernels.
  if (text == "nan") return {"__builtin_nanf(\"\")"};
  if (text == "-2147483648") return {"INT32_MIN"};
  if (text.ends_with("inf")) {
    text.replace(text.size() - 3, 3, "__builtin_inff()");
  } else if (literal.type == Type::F32 || literal.type == Type::U32) {
    text += literal.type == Type::F32 ? 'f' : 'u';
  }
  const Level level = text.front() == '-' ? Level::Prefix : Level::Atom;
  return {std::move(text), level};
}

Expression Speller::binary(BinOp op, Type type, const Expression& a, const Expression& b,
                           bool in_range) {
  const std::optional<Infix> infix = infix_for(op, type, in_range);
  if (!infix) return call(name_of(op), type, result_type(op, type), helper_body(op, type), a, &b);
  // More parentheses than C needs, where people misremember its precedence.
  const auto [left, right] = [&]() -> std::pair<Level, Level> {
    switch (infix->level) {
      case Level::Product: return {Level::Product, Level::Prefix};
      case Level::Sum: return {Level::Sum, Level::Product};
      case Level::Bitwise: return {Level::Prefix, Level::Prefix};
      case Level::Comparison: return {Level::Sum, Level::Sum};
      default: return {a.level == infix->level ? a.level : Level::Comparison, Level::Comparison};
    }
  }();
  return {fmt::format("{} {} {}", a.within(left), infix->symbol, b.within(right)), infix->level};
}

Expression Speller::unary(UnOp op, Type type, const Expression& a) {
  if (op == UnOp::Negate && type != Type::I32) return prefixed("-", a);
  if (op == UnOp::BitNot) return prefixed("~", a);
  if (op == UnOp::LogicalNot) return prefixed("!", a);
  if (op == UnOp::Reciprocal) return {"1.0f / " + a.within(Level::Prefix), Level::Product};
  std::string body(helper_body(op));
  if (body.empty() || op == UnOp::InverseSqrt) include("math.h");
  if (body.empty()) body = fmt::format("(float){}((double)a)", snake_case(name_of(op)));
  return call(name_of(op), type, result_type(op, type), body, a);
}

Expression Speller::cast(Type from, Type to, const Expression& a, bool in_range) {
  if (from == to) return a;
  if (to == Type::Bool) return {a.within(Level::Sum) + " != 0", Level::Comparison};
  if (from != Type::F32 || in_range) {
    return {fmt::format("({}){}", c_type(to), a.within(Level::Prefix)), Level::Prefix};
  }
  if (to == Type::U32) {
    return call("ToU32From", from, to, "a >= 4294967296.0f ? UINT32_MAX : a > 0 ? (uint32_t)a : 0",
                a);
  }
  return call(
      "ToI32From", from, to,
      "a != a ? 0 : a >= 2147483648.0f ? INT32_MAX : a < -2147483648.0f ? INT32_MIN : (int32_t)a",
      a);
}

Expression Speller::fma(const Expression& a, const Expression& b, const Expression& c) {
  include("math.h");
  const std::string& name =
      helper("fma_f32", "float $(float a, float b, float c) { return fmaf(a, b, c); }");
  return {fmt::format("{}({}, {}, {})", name, a.text, b.text, c.text)};
}

Expression Speller::call(std::string_view title, Type operand, Type result, std::string_view body,
                         const Expression& a, const Expression* b) {
  const std::string wanted = fmt::format("{}_{}", snake_case(title), snake_case(name_of(operand)));
  std::string definition;
  if (!helpers_.contains(wanted)) {
    const std::string second = b ? fmt::format(", {} b", c_type(operand)) : "";
    definition =
        fmt::format("{} $({} a{}) {{ {} }}", c_type(result), c_type(operand), second,
                    body.ends_with(';') ? std::string(body) : fmt::format("return {};", body));
  }
  return {fmt::format("{}({}{}{})", helper(wanted, definition), a.text, b ? ", " : "",
                      b ? b->text : "")};
}

const std::string& Speller::helper(const std::string& wanted, std::string_view definition) {
  const auto [entry, is_new] = helpers_.try_emplace(wanted);
  if (is_new) {
    entry->second = names_.global(wanted);
    const size_t name = definition.find('$');
    definitions_ += fmt::format("{}{}{}{}\n", qualifiers_, definition.substr(0, name),
                                entry->second, definition.substr(name + 1));
  }
  return entry->second;
}

std::string Speller::prelude() const {
  std::string text;
  for (const std::string_view header : headers_) text += fmt::format("#include <{}>\n", header);
  return definitions_.empty() ? text : text + "\n" + definitions_;
}

}  // namespace uir::emit
