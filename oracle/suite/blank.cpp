#include "suite/blank.hpp"

#include <algorithm>
#include <string_view>

#include "base/text.hpp"
#include "grade/header.hpp"

namespace uir {
namespace {

bool declares_dialect(std::string_view comment) {
  comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of(" \t")));
  return comment.starts_with("dialect:");
}

void blank_text(std::string& text, size_t at, size_t end) {
  while (at < end) {
    const Character character = first_character(std::string_view(text).substr(at, end - at));
    if (character.well_formed && character.code >= ' ') {
      std::fill_n(&text[at], character.length, ' ');
    }
    at += character.length;
  }
}

void blank_utf8(std::string& text, Dialect dialect, bool headers_only) {
  constexpr std::string_view kUrl = "url=https://";
  for (size_t at = 0; at < text.size(); ++at) {
    if (dialect == Dialect::Official && text.compare(at, kUrl.size(), kUrl) == 0) {
      at = std::min(text.size(), text.find_first_of(" \t\r\n", at));  // It may hold a `#`.
    } else if (text[at] == '#') {
      const size_t end = std::min(text.size(), text.find('\n', at));
      const std::string_view comment = std::string_view(text).substr(at + 1, end - at - 1);
      if (headers_only ? is_header(comment) : !declares_dialect(comment)) {
        blank_text(text, at + 1, end);
      }
      at = end;
    }
  }
}

/// Works on a stand-in that has one byte for each code unit. `low` is the place of a low byte.
void blank_utf16(std::string& bytes, size_t low, Dialect dialect, bool headers_only) {
  std::string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const bool ascii = bytes[at + 1 - low] == 0 && (bytes[at + low] & 0x80) == 0;
    units += ascii ? bytes[at + low] : '?';
  }
  blank_utf8(units, dialect, headers_only);
  for (size_t unit = 0; unit < units.size(); ++unit) {
    if (units[unit] != ' ') continue;
    bytes[2 * unit + low] = ' ';
    bytes[2 * unit + 1 - low] = 0;
  }
}

}  // namespace

std::string blank_comments(std::string bytes, Dialect dialect, bool headers_only) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    blank_utf16(bytes, bytes[0] == '\xFF' ? 0 : 1, dialect, headers_only);
  } else {
    blank_utf8(bytes, dialect, headers_only);
  }
  return bytes;
}

}  // namespace uir
