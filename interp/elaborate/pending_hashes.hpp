#pragma once

#include <cstddef>
#include <deque>
#include <future>
#include <span>
#include <string>

namespace uir {

/// Data files that other threads hash while elaboration goes on as if each were right.
class PendingHashes {
 public:
  /// A smaller file is hashed sooner than a thread starts.
  static constexpr size_t kSmallestFile = size_t{256} << 10;

  /// The bytes must outlive this.
  void add(std::span<const std::byte> bytes, std::string expected);
  /// Waits for them all.
  bool all_match();

 private:
  void wait_until_at_most(size_t count);

  std::deque<std::future<bool>> running_;
  bool all_match_ = true;
};

}  // namespace uir
