#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace uir {

/// Bytes of a Source's text.
struct Span {
  uint32_t offset = 0;
  uint32_t length = 0;

  uint32_t end() const { return offset + length; }
  Span through(Span last) const { return {offset, last.end() - offset}; }
};

/// A place in a file, with enough of its line to show without the file.
struct Location {
  uint32_t line = 0;    ///< From 1; 0 means no place.
  uint32_t column = 0;  ///< From 1, in characters.
  uint32_t width = 0;   ///< In characters, up to the end of the line.
  std::string excerpt;  ///< The line, printable, and cut around the place if it is long.
  uint32_t caret = 0;   ///< Characters of the excerpt before the place.
};

/// A user's text file.
class Source {
 public:
  /// `bytes` are as saved: see decode_text.
  Source(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  std::string_view text(Span span) const {
    return std::string_view(text_).substr(span.offset, span.length);
  }

  uint32_t line_of(uint32_t offset) const;
  Location locate(Span span) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
};

}  // namespace uir
