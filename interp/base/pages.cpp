#include "base/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace uir {
namespace {

/// Below this, the call costs more than the faults.
constexpr size_t kSmallestPopulated = size_t{64} << 10;

void advise_whole_pages(void* start, size_t bytes, size_t page, int advice) {
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, advice);
}

}  // namespace

void prefer_huge_pages(void* start, size_t bytes) {
  advise_whole_pages(start, bytes, kHugePage, MADV_HUGEPAGE);
}

void prepare_to_fill(void* start, size_t bytes) {
  if (bytes < kSmallestPopulated) return;
  prefer_huge_pages(start, bytes);
  advise_whole_pages(start, bytes, getpagesize(), MADV_POPULATE_WRITE);
}

}  // namespace uir
