#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "syntax/diagnostic.hpp"

namespace uir {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_name_character(char c) {
  return is_lower(c) || is_digit(c) || c == '_' || (c >= 'A' && c <= 'Z');
}
constexpr bool is_digits(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_digit);
}
constexpr bool is_graphic(char c) { return c > ' ' && c < 0x7F; }

/// Why the character at this offset, which is not graphic ASCII, cannot stand in a statement.
Diagnostic misplaced_character(const Source& source, uint32_t offset);

/// The first sign that the file is not text at all, comments included.
std::optional<Diagnostic> check_encoding(const Source& source);

}  // namespace uir
