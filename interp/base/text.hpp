#pragma once

#include <string>
#include <string_view>

namespace uir {

/// A saved file as UTF-8 without a byte order mark. UTF-16 is known by its mark. Anything else,
/// malformed or not, passes through for its reader to judge.
std::string decode_text(std::string bytes);

/// One character from the front of non-empty text.
struct Character {
  char32_t code = 0;
  size_t length = 1;
  bool well_formed = true;  ///< If not, `code` is the one offending byte.
};
Character first_character(std::string_view text);

/// Text that is safe on a terminal and in JSON or XML: malformed UTF-8 and control characters other
/// than tab and line feed become U+FFFD, and the CR of a CRLF goes.
std::string printable(std::string_view bytes);

/// "1 operand", "2 operands".
std::string counted(size_t count, std::string_view noun);

}  // namespace uir
