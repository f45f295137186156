#include <algorithm>

#include "base/nearest_word.hpp"
#include "syntax/statement.hpp"

namespace uir {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::optional<DialectLine> read_declaration(std::string_view comment, Span line) {
  constexpr std::string_view kKey = "dialect";
  const size_t colon = comment.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view key = trimmed(comment.substr(0, colon));
  const std::string_view value = trimmed(comment.substr(colon + 1));
  NearestWord near_key(key);
  NearestWord near_value(value);
  near_key.consider(kKey);
  near_value.consider(name_of(Dialect::Draft));
  near_value.consider(name_of(Dialect::Official));
  if (near_key.word().empty() || near_value.word().empty()) return std::nullopt;
  return DialectLine{*dialect_named(near_value.word()), line,
                     key != kKey || value != near_value.word()};
}

}  // namespace

std::optional<DialectLine> dialect_line(std::string_view text) {
  for (size_t mark = 0; (mark = text.find('#', mark)) != std::string_view::npos;) {
    const uint32_t start = text.rfind('\n', mark) + 1;
    const uint32_t end = std::min(text.find('\n', mark), text.size());
    if (trimmed(text.substr(start, mark - start)).empty()) {
      const Span line{start, end - start + (end < text.size() ? 1 : 0)};
      if (auto found = read_declaration(text.substr(mark + 1, end - mark - 1), line)) return found;
    }
    mark = end;
  }
  return std::nullopt;
}

std::optional<Dialect> declared_dialect(const Source& source) {
  const auto line = dialect_line(source.text());
  return line && !line->misspelled ? std::optional(line->dialect) : std::nullopt;
}

}  // namespace uir
