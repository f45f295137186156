#include "cc/helper/run/parallel_for.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <thread>

namespace uir::cc {
namespace {

class Workers {
 public:
  explicit Workers(unsigned threads) : threads_(threads), meeting_(threads) {
    for (unsigned i = 1; i < threads; ++i) {
      std::thread([this] {
        for (;;) take_part();
      }).detach();
    }
  }

  /// False if they are busy, as for a loop inside a loop.
  bool share(int32_t count, void (*body)(int32_t, void*), void* context) {
    if (busy_.exchange(true)) return false;
    count_ = count;
    body_ = body;
    context_ = context;
    next_ = 0;
    take_part();
    busy_ = false;
    return true;
  }

 private:
  void take_part() {
    meeting_.arrive_and_wait();
    const int64_t batch = std::max<int64_t>(1, count_ / (8 * threads_));
    for (int64_t first = 0; (first = next_.fetch_add(batch)) < count_;) {
      for (int64_t i = first; i < std::min(first + batch, count_); ++i)
        body_(static_cast<int32_t>(i), context_);
    }
    meeting_.arrive_and_wait();
  }

  int64_t threads_;
  std::barrier<> meeting_;
  std::atomic<bool> busy_ = false;
  std::atomic<int64_t> next_ = 0;
  int64_t count_ = 0;
  void (*body_)(int32_t, void*) = nullptr;
  void* context_ = nullptr;
};

Workers* workers = nullptr;

}  // namespace

void parallel_for(int32_t count, void (*body)(int32_t, void*), void* context) {
  if (workers != nullptr && workers->share(count, body, context)) return;
  while (count > 0) body(--count, context);
}

void start_worker_threads() {
  workers = new Workers(std::max(1U, std::thread::hardware_concurrency()));
}

}  // namespace uir::cc
