#include "base/text.hpp"

#include <fmt/format.h>

#include <codecvt>
#include <cwchar>
#include <locale>

namespace uir {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

template <std::codecvt_mode kOrder>
std::string from_utf16(const std::string& bytes) {
  std::wstring_convert<std::codecvt_utf16<char32_t, 0x10FFFF, kOrder>, char32_t> utf16("",
                                                                                       U"\uFFFD");
  std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t> utf8;
  const std::u32string text = utf16.from_bytes(bytes);
  return utf16.converted() == bytes.size() ? utf8.to_bytes(text) : bytes;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE")) bytes = from_utf16<std::little_endian>(bytes);
  if (bytes.starts_with("\xFE\xFF")) bytes = from_utf16<std::codecvt_mode{}>(bytes);
  if (bytes.starts_with(kUtf8Mark)) bytes.erase(0, kUtf8Mark.size());
  return bytes;
}

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead};
  static const std::codecvt_utf8<char32_t> utf8;
  std::mbstate_t state{};
  const char* read = nullptr;
  char32_t code = 0;
  char32_t* written = nullptr;
  utf8.in(state, text.begin(), text.end(), read, &code, &code + 1, written);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (written == &code || surrogate) return {lead, 1, false};
  return {code, static_cast<size_t>(read - text.begin())};
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto [code, length, well_formed] = first_character(bytes);
    const bool control = (code < 0x20 && code != '\t' && code != '\n') ||
                         (code >= 0x7F && code < 0xA0) || code == 0xFFFE || code == 0xFFFF;
    if (!bytes.starts_with("\r\n")) {
      text += well_formed && !control ? bytes.substr(0, length) : kReplacement;
    }
    bytes.remove_prefix(length);
  }
  return text;
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace uir
