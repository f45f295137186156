#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace uir {

/// Calls `work(k)` for each k below `count`, on up to `jobs` threads; 0 means one for each
/// processor. After `work` gives false or throws, no more calls start.
template <class Work>
void for_each_in_parallel(size_t count, unsigned jobs, Work work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    struct StopOthers {
      std::atomic<size_t>& next;
      size_t count;
      ~StopOthers() { next = count; }
    } const on_leaving{next, count};
    for (size_t k = next++; k < count && work(k);) k = next++;
  };
  if (jobs == 0) jobs = std::thread::hardware_concurrency();
  std::vector<std::future<void>> others;
  for (size_t job = 1; job < std::min<size_t>(jobs, count); ++job) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& other : others) other.get();
}

}  // namespace uir
