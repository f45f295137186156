#include "cc/helper/run/shared_writes.hpp"

namespace uir::cc {

bool SharedWrites::clashes(std::span<std::byte> memory, bool lose) {
  bool clash = false;
  uint32_t* chunk = nullptr;
  for (std::byte& byte : memory) {
    const auto address = reinterpret_cast<uintptr_t>(&byte);
    if (chunk == nullptr || address % kChunkBytes == 0)
      chunk = writers_[address / kChunkBytes].data();
    uint32_t& writer = chunk[address % kChunkBytes];
    if (writer < first_iteration_) writer = iteration_;
    if (writer == iteration_) continue;
    clash = true;
    if (lose) undo_.emplace_back(&byte, byte);
  }
  return clash;
}

}  // namespace uir::cc
