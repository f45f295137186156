#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace uir::eval {

/// What one thread writes often is kept this many bytes from what others use.
inline constexpr size_t kCacheLine = 64;

/// The threads of one evaluation. Each starts when it is first needed, and then waits for more.
class Crew {
 public:
  using Work = std::function<void(unsigned worker, int64_t task)>;

  ~Crew();

  /// Does each task on one of at most `workers` threads, of which the caller's is worker 0, and
  /// rethrows the first exception. A task may call this too, but only for one worker.
  void run(unsigned workers, int64_t tasks, const Work& work);

 private:
  class Round;

  void hire(unsigned workers);
  void help(unsigned worker);
  void await(const std::function<bool()>& is_ready);
  void announce();

  std::atomic<Round*> round_ = nullptr;
  std::atomic<uint64_t> rounds_ = 0;
  std::atomic<unsigned> busy_ = 0;  ///< Helpers that may have seen `round_`.
  std::atomic<bool> is_dismissed_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::jthread> helpers_;
};

}  // namespace uir::eval
