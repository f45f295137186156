#include "cc/leading_headers.hpp"

#include <algorithm>

#include "cc/protocol.hpp"

namespace uir::cc {

uint8_t leading_headers(std::string_view source) {
  uint8_t found = 0;
  for (size_t end = 0; (end = source.find_first_of("\r\n")) != std::string_view::npos;
       source.remove_prefix(end + 1)) {
    const std::string_view line = source.substr(0, end);
    // A backslash, or its trigraph, can join the next line to a comment.
    if (line.find_first_of("\\?") != std::string_view::npos) break;
    if (line.empty() || line.starts_with("//") ||
        (line.starts_with("/*") && line.size() > 3 && line.find("*/", 2) == line.size() - 2))
      continue;
    const auto* header = std::find(kCommonHeaders.begin(), kCommonHeaders.end(), line);
    if (header == kCommonHeaders.end()) break;
    found |= 1 << (header - kCommonHeaders.begin());
  }
  return found;
}

}  // namespace uir::cc
