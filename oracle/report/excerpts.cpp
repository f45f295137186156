#include "report/excerpts.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace uir {
namespace {

std::string_view without_trailing_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// The nearest place at or before `at` that does not split a UTF-8 character.
size_t character_boundary(std::string_view text, size_t at) {
  for (int back = 0; back < 3 && at > 0 && (text[at] & 0xC0) == 0x80; ++back) --at;
  return at;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return without_trailing_blanks(line);
}

std::string clipped(std::string_view text, size_t most) {
  if (text.size() <= most) return printable(text);
  return printable(text.substr(0, character_boundary(text, most))) + "...";
}

std::string tail_of(std::string_view text, size_t most_lines, size_t most_bytes) {
  text = without_trailing_blanks(text);
  size_t start = text.size();
  for (size_t lines = 0; start > 0 && text.size() - start < most_bytes; --start) {
    if (text[start - 1] == '\n' && ++lines == most_lines) break;
  }
  if (start == 0) return printable(text);
  return "...\n" + printable(text.substr(character_boundary(text, start)));
}

}  // namespace uir
