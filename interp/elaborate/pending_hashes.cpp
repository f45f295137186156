#include "elaborate/pending_hashes.hpp"

#include "base/sha256.hpp"

namespace uir {

void PendingHashes::add(std::span<const std::byte> bytes, std::string expected) {
  constexpr size_t kMostThreads = 4;
  wait_until_at_most(kMostThreads - 1);
  running_.push_back(
      std::async([bytes, expected = std::move(expected)] { return sha256(bytes) == expected; }));
}

bool PendingHashes::all_match() {
  wait_until_at_most(0);
  return all_match_;
}

void PendingHashes::wait_until_at_most(size_t count) {
  while (running_.size() > count) {
    std::future<bool> oldest = std::move(running_.front());
    running_.pop_front();
    if (!oldest.get()) all_match_ = false;
  }
}

}  // namespace uir
