#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

namespace uir::cc {

/// Finds bytes that two iterations of one parallel loop both write. The iterations really run one
/// after another, but it can act out the race in which the earlier one's store lands last.
class SharedWrites {
 public:
  void start_loop() { first_iteration_ = iteration_ + 1; }
  void start_iteration() { ++iteration_; }

  /// Call just before a store. True if an earlier iteration wrote there too. With `lose`, settle()
  /// then takes the store back.
  bool clashes(std::span<std::byte> memory, bool lose);

  /// Call between a store and the next access.
  void settle() {
    for (const auto& [address, value] : undo_) *address = value;
    undo_.clear();
  }

 private:
  static constexpr uintptr_t kChunkBytes = 1024;

  uint32_t first_iteration_ = 0, iteration_ = 0;
  std::unordered_map<uintptr_t, std::array<uint32_t, kChunkBytes>> writers_;
  std::vector<std::pair<std::byte*, std::byte>> undo_;
};

}  // namespace uir::cc
