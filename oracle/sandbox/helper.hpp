#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/protocol.hpp"

namespace uir::sandbox {

/// One of our helper programs: beside this one, or in ../bin. Throws Undecided if it is missing.
std::filesystem::path helper_path(std::string_view name);

struct Answer {
  Outcome outcome;
  std::string reply;  ///< Empty if the job wrote none.
};

/// Warm copies of one helper program (protocol.hpp), as many as there are callers at once.
class HelperPool {
 public:
  explicit HelperPool(std::vector<std::string> words);
  ~HelperPool();

  /// Starts a helper unless one is idle, and does not wait for it.
  void start_early();

  /// Runs one job, whose reply may be `reply_capacity` bytes long.
  Answer call(const Order& order, std::string_view request, size_t reply_capacity);

 private:
  class Helper;
  std::unique_ptr<Helper> take();
  void put_back(std::unique_ptr<Helper> helper);

  std::vector<std::string> words_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Helper>> idle_;
};

}  // namespace uir::sandbox
