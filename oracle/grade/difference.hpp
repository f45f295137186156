#pragma once

#include <cstddef>
#include <string>

#include "ir/types.hpp"

namespace uir {

/// Where two buffers of one dtype and size differ.
struct Difference {
  size_t count = 0;
  size_t first = 0;
  std::string pattern;  ///< `the last 3`, `1 in every 4, from index 3 to index 15`.
};

Difference difference(const Buffer& expected, const Buffer& actual);

}  // namespace uir
