#pragma once

#include <string_view>
#include <vector>

#include "base/limits.hpp"
#include "syntax/source.hpp"

namespace uir::stencil {

struct Token {
  enum class Kind : uint8_t { Name, Keyword, Number, String, Mark, Newline, Indent, Dedent, End };

  Kind kind;
  Span span;
};

/// Python's tokens. The last is End. Throws InvalidProgram or LimitExceeded.
std::vector<Token> tokenize(const Source& source, const Limits& limits);

}  // namespace uir::stencil
