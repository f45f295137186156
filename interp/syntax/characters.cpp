#include "syntax/characters.hpp"

#include <array>

#include "base/text.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

struct LookAlike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kRetypeSpace = "replace it with an ordinary space";
constexpr std::string_view kRetypeMinus = "replace it with an ordinary `-`";
constexpr std::string_view kDelete = "delete it";

constexpr std::array kLookAlikes{
    LookAlike{'\r', '\r', "a carriage return with no line feed", "save with LF or CRLF line ends"},
    LookAlike{0xA0, 0xA0, "a non-breaking space", kRetypeSpace},
    LookAlike{0x202F, 0x202F, "a narrow non-breaking space", kRetypeSpace},
    LookAlike{0x2000, 0x200A, "a typographic space", kRetypeSpace},
    LookAlike{0x3000, 0x3000, "an ideographic space", kRetypeSpace},
    LookAlike{0x200B, 0x200F, "an invisible character", kDelete},
    LookAlike{0xFEFF, 0xFEFF, "a byte order mark after the start of the file", kDelete},
    LookAlike{0x2010, 0x2015, "a typographic dash", kRetypeMinus},
    LookAlike{0x2212, 0x2212, "a typographic minus sign", kRetypeMinus},
    LookAlike{0x2018, 0x201F, "a curly quote", "delete it: nothing in .uir is quoted"},
    LookAlike{0, 0x7F, "a control character", kDelete},
    LookAlike{0x80, 0x10FFFF, "a character outside ASCII", "such characters belong in comments"},
};

bool starts_statement(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  return first != std::string_view::npos && text[first] == '%';
}

}  // namespace

Diagnostic misplaced_character(const Source& source, uint32_t offset) {
  const Character character = first_character(std::string_view(source.text()).substr(offset));
  const LookAlike& kind = *std::ranges::find_if(kLookAlikes, [&](const LookAlike& entry) {
    return entry.first <= character.code && character.code <= entry.last;
  });
  return diagnose(Rule::BadCharacter, source.locate({offset, 1}), "found {} (U+{:04X})", kind.name,
                  static_cast<uint32_t>(character.code))
      .advise(std::string(kind.advice));
}

std::optional<Diagnostic> check_encoding(const Source& source) {
  const std::string_view text = source.text();
  bool in_comment = false;
  for (uint32_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<signed char>(text[at]);
    if (byte > '#') continue;
    if (byte == '#' || byte == '\n') in_comment = byte == '#';
    // Were all the lines to end so, a comment at the top would swallow the program.
    const bool lone_return = byte == '\r' && starts_statement(text.substr(at + 1));
    if (lone_return && in_comment) return misplaced_character(source, at);
    if (byte == 0 && !in_comment) {
      return diagnose(Rule::BadCharacter, source.locate({at, 1}),
                      "this is not text: it has a NUL byte")
          .advise("it may be a binary file, or UTF-16 without a byte order mark; save it as UTF-8");
    }
    if (byte >= 0) continue;
    const Character character = first_character(text.substr(at));
    if (!character.well_formed) {
      return diagnose(Rule::BadCharacter, source.locate({at, 1}),
                      "this is not UTF-8 text: it has the byte 0x{:02X}",
                      static_cast<uint32_t>(character.code))
          .advise("if it is the right file, save it as UTF-8");
    }
    at += character.length - 1;
  }
  return std::nullopt;
}

}  // namespace uir
