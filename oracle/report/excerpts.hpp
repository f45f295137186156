#pragma once

#include <string>
#include <string_view>

/// Pieces of text that may be long, or not text at all.
namespace uir {

/// Removes the first line and gives it, without its line end or trailing blanks.
std::string_view take_line(std::string_view& text);

/// Printable, and cut to about `most` bytes with `...` for the rest.
std::string clipped(std::string_view text, size_t most);

/// The last lines, printable and at most about `most_bytes` long.
std::string tail_of(std::string_view text, size_t most_lines, size_t most_bytes);

}  // namespace uir
