#include "eval/budget.hpp"

#include <cstdlib>
#include <new>

#include "base/pages.hpp"
#include "eval/parallel.hpp"

namespace uir::eval {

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

  const size_t alignment = bytes >= kHugePage / 2 ? kHugePage : kCacheLine;
  const size_t rounded = (bytes + alignment - 1) / alignment * alignment;
  size_t room = rounded + alignment;
  void* const allocation = contents == Contents::Zeros ? std::calloc(room, 1) : std::malloc(room);
  if (allocation == nullptr) throw std::bad_alloc();
  void* start = allocation;
  std::align(alignment, rounded, start, room);
  if (alignment == kHugePage) prefer_huge_pages(start, rounded);

  bytes_ += bytes;
  return {static_cast<Bits*>(start), [this, allocation, bytes](Bits*) {
            bytes_ -= bytes;
            std::free(allocation);
          }};
}

}  // namespace uir::eval
