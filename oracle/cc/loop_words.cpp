#include "cc/loop_words.hpp"

#include <algorithm>
#include <cctype>

namespace uir::cc {
namespace {

bool is_word_byte(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

/// Where the literal that opens at `start` stops: at its closing quote, or at the end of its line.
size_t literal_stop(std::string_view source, size_t start) {
  size_t at = start + 1;
  while (at < source.size() && source[at] != source[start] && source[at] != '\n') {
    at += source[at] != '\\' ? 1 : source.substr(at + 1, 2) == "\r\n" ? 3 : 2;
  }
  return std::min(at, source.size());
}

uint32_t line_at(std::string_view source, size_t offset) {
  uint32_t line = 1;
  for (size_t at = 0; at < offset; ++at) {
    if (source[at] == '\n' || (source[at] == '\r' && source[at + 1] != '\n')) ++line;
  }
  return line;
}

}  // namespace

std::optional<Finding> find_loop_word(std::string_view source, bool allows_for) {
  // A quote that nothing closes is an ordinary character, and so is each like it up to here.
  size_t unclosed_single = 0, unclosed_double = 0;
  for (size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("//")) {
      at = std::min(source.find_first_of("\r\n", at), source.size());
    } else if (rest.starts_with("/*")) {
      at = std::min(source.find("*/", at + 2), source.size()) + 2;
    } else if (rest[0] == '"' || rest[0] == '\'') {
      size_t& unclosed = rest[0] == '"' ? unclosed_double : unclosed_single;
      if (at >= unclosed) {
        const size_t stop = literal_stop(source, at);
        (stop < source.size() && source[stop] == rest[0] ? at : unclosed) = stop;
      }
      ++at;
    } else {
      const std::string_view word(rest.begin(),
                                  std::find_if_not(rest.begin(), rest.end(), is_word_byte));
      if (word == "while" || word == "do" || word == "goto" || (word == "for" && !allows_for)) {
        return forbidden_loop(word, line_at(source, at));
      }
      at += std::max<size_t>(word.size(), 1);
    }
  }
  return std::nullopt;
}

}  // namespace uir::cc
