#pragma once

#include <cstdint>
#include <memory>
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

/// A user's text file. Copies are cheap, and share the text.
class Source {
 public:
  /// `bytes` are as saved: see decode_text.
  Source(std::string path, std::string bytes);

  const std::string& path() const { return file_->path; }
  const std::string& text() const { return file_->text; }
  std::string_view text(Span span) const {
    return std::string_view(file_->text).substr(span.offset, span.length);
  }

  uint32_t line_of(uint32_t offset) const;
  Location locate(Span span) const;

 private:
  struct File {
    std::string path;
    std::string text;
    std::vector<uint32_t> line_starts;
  };
  std::shared_ptr<const File> file_;
};

}  // namespace uir
