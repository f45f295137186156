#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>

#include "syntax/characters.hpp"
#include "syntax/statement.hpp"

namespace uir {
namespace {

std::optional<Literal> parse_integer(std::string_view digits, int base) {
  int32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return Literal{DType::I32, to_bits(value)};
}

std::optional<Literal> parse_real(std::string_view word) {
  double value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (end != word.end()) return std::nullopt;
  // from_chars does not say which way it was out of range; strtod gives the infinity or the zero.
  if (error != std::errc{}) value = std::strtod(std::string(word).c_str(), nullptr);
  static_assert(std::numeric_limits<float>::is_iec559, "the narrowing must round to infinity");
  return Literal{DType::F32, to_bits(static_cast<float>(value))};
}

}  // namespace

std::optional<Literal> parse_literal(std::string_view word, Dialect dialect) {
  const std::string_view magnitude = word.substr(word.starts_with('-') ? 1 : 0);
  if (is_digits(magnitude)) return parse_integer(word, 10);
  if (word == "true" || word == "false") return Literal{DType::Bool, to_bits(word == "true")};
  if (word == "nan") return Literal{DType::F32, kCanonicalNan};
  if (dialect == Dialect::Official && word.starts_with("0x") && !word.starts_with("0x-")) {
    return parse_integer(word.substr(2), 16);
  }
  const bool numeric = !magnitude.empty() && (is_digit(magnitude[0]) || magnitude[0] == '.');
  return numeric || magnitude == "inf" ? parse_real(word) : std::nullopt;
}

}  // namespace uir
