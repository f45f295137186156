#include "eval/budget.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace uir::eval {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

void Budget::spend(uint64_t steps) {
  const uint64_t total = saturating_add(steps_, steps);
  limits_.require(&Limits::steps, total);
  steps_ = total;
}

void Budget::require_room(uint64_t bytes) const {
  limits_.require(&Limits::memory, saturating_add(bytes_, bytes));
}

Block Budget::allocate(int64_t words) {
  const uint64_t bytes = saturating_multiply(words, sizeof(Bits));
  require_room(bytes);
  // Addresses are computed in 32 bits.
  if (words > UINT32_MAX) throw LimitExceeded("cannot hold a value of {} elements", words);

  // Touching a large block a small page at a time takes longer than filling it.
  const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  size_t room = bytes + alignment;
  void* const allocation = std::calloc(room, 1);
  if (allocation == nullptr) throw std::bad_alloc();
  void* start = allocation;
  std::align(alignment, bytes, start, room);
  if (alignment == kHugePage) madvise(start, bytes, MADV_HUGEPAGE);

  bytes_ += bytes;
  return {static_cast<Bits*>(start), [this, allocation, bytes](Bits*) {
            bytes_ -= bytes;
            std::free(allocation);
          }};
}

}  // namespace uir::eval
