#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "sandbox/descriptor.hpp"

namespace uir::cc {

/// A multiple of every size of page.
inline constexpr size_t kPageBytes = size_t{64} << 10;

constexpr size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// Zeroed memory that costs nothing until it is touched, and lasts as long as the process.
inline std::span<std::byte> reserve(size_t bytes, int protection = PROT_READ | PROT_WRITE) {
  void* memory =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) sandbox::fail_with_errno("reserve memory");
  return {static_cast<std::byte*>(memory), bytes};
}

inline void protect(std::span<std::byte> memory, int protection) {
  sandbox::must(mprotect(memory.data(), memory.size(), protection), "protect memory");
}

inline bool holds(std::span<const std::byte> memory, const void* address, size_t bytes = 1) {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(memory.data());
  return offset <= memory.size() && bytes <= memory.size() - offset;
}

/// Memory with a gap on each side, in which any access faults.
struct Island {
  Island(size_t bytes, size_t gap_bytes) {
    const std::span<std::byte> all = reserve(bytes + 2 * gap_bytes, PROT_NONE);
    gap_below = all.first(gap_bytes);
    memory = all.subspan(gap_bytes, bytes);
    protect(memory, PROT_READ | PROT_WRITE);
  }

  std::span<std::byte> gap_below, memory;
};

}  // namespace uir::cc
