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

Block Budget::allocate(int64_t words, Contents contents) {
  const uint64_t bytes = saturating_multiply(words, sizeof(Bits));
  require_room(bytes);
  // Addresses are computed in 32 bits.
  if (words > UINT32_MAX) throw LimitExceeded("cannot hold a value of {} elements", words);

  // Touching a large block a small page at a time takes longer than filling it.
  const size_t alignment = bytes >= kHugePage / 2 ? kHugePage : kCacheLine;
  const size_t rounded = (bytes + alignment - 1) / alignment * alignment;
  size_t room = rounded + alignment;
  void* const allocation = contents == Contents::Zeros ? std::calloc(room, 1) : std::malloc(room);
  if (allocation == nullptr) throw std::bad_alloc();
  void* start = allocation;
  std::align(alignment, rounded, start, room);
  if (alignment == kHugePage) madvise(start, rounded, MADV_HUGEPAGE);

  bytes_ += bytes;
  return {static_cast<Bits*>(start), [this, allocation, bytes](Bits*) {
            bytes_ -= bytes;
            std::free(allocation);
          }};
}

}  // namespace uir::eval
