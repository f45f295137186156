#pragma once

#include <cstddef>

/// Touching a large block a small page at a time takes longer than filling it. These are hints:
/// they change no byte, and do nothing where the system declines.
namespace uir {

inline constexpr size_t kHugePage = size_t{2} << 20;

void prefer_huge_pages(void* start, size_t bytes);

/// For a block that is about to be written whole.
void prepare_to_fill(void* start, size_t bytes);

}  // namespace uir
