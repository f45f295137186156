#pragma once

#include <string>

#include "ir/types.hpp"

namespace uir {

/// A saved file with the text of each comment replaced by spaces, byte for byte, so that a compiler
/// cannot read the answer there. A `# dialect:` line stays, as do control characters and malformed
/// UTF-8, which a reader may have to refuse. With `headers_only`, so does all prose.
std::string blank_comments(std::string bytes, Dialect dialect, bool headers_only);

}  // namespace uir
