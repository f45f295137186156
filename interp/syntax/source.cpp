#include "syntax/source.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace uir {
namespace {

/// Bytes of a long line that are shown on each side of the place's start.
constexpr size_t kContext = 100;

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

uint32_t characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

}  // namespace

Source::Source(std::string path, std::string bytes) {
  File file{std::move(path), decode_text(std::move(bytes)), {0}};
  if (file.text.size() > UINT32_MAX) throw LimitExceeded("past the limit of 4 GiB of text");
  for (size_t at = 0; (at = file.text.find('\n', at)) != std::string::npos;) {
    file.line_starts.push_back(++at);
  }
  file_ = std::make_shared<const File>(std::move(file));
}

uint32_t Source::line_of(uint32_t offset) const {
  return std::ranges::upper_bound(file_->line_starts, offset) - file_->line_starts.begin();
}

Location Source::locate(Span span) const {
  const uint32_t line = line_of(span.offset);
  const std::string_view text = file_->text;
  const uint32_t start = file_->line_starts[line - 1];
  std::string_view before = text.substr(start, span.offset - start);
  std::string_view after = text.substr(span.offset, kContext + 1);
  after = after.substr(0, after.find('\n'));
  if (after.ends_with('\r')) after.remove_suffix(1);
  const uint32_t column = characters(before) + 1;

  std::string head;
  if (before.size() > kContext) {
    before.remove_prefix(before.size() - kContext);
    while (!before.empty() && !starts_character(before.front())) before.remove_prefix(1);
    head = "...";
  }
  head += printable(before);
  const bool cut = after.size() > kContext;
  if (cut) {
    while (after.size() > 1 && !starts_character(after.back())) after.remove_suffix(1);
    after.remove_suffix(1);
  }
  return {.line = line,
          .column = column,
          .width = std::max(characters(after.substr(0, span.length)), 1U),
          .excerpt = head + printable(after) + (cut ? "..." : ""),
          .caret = characters(head)};
}

}  // namespace uir
