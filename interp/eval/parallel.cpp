#include "eval/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <system_error>

namespace uir::eval {

/// Each worker begins with its own run of tasks, so that it faults in its own pages and finds them
/// in its own cache the next time. Then it helps with the others'.
class Crew::Round {
 public:
  Round(unsigned workers, int64_t tasks, const Work& work) : shares_(workers), work_(work) {
    for (unsigned worker = 0; worker < workers; ++worker) {
      shares_[worker].next = tasks * worker / workers;
      shares_[worker].end = tasks * (worker + 1) / workers;
    }
  }

  void serve(unsigned worker) {
    if (worker >= shares_.size()) return;
    try {
      for (size_t k = 0; k < shares_.size(); ++k) {
        Share& share = shares_[(worker + k) % shares_.size()];
        for (int64_t task = share.next++; task < share.end && !has_failed_; task = share.next++) {
          work_(worker, task);
        }
      }
    } catch (...) {
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct alignas(kCacheLine) Share {
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  std::vector<Share> shares_;
  const Work& work_;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

Crew::~Crew() {
  is_dismissed_ = true;
  announce();
}

void Crew::run(unsigned workers, int64_t tasks, const Work& work) {
  workers = std::min<int64_t>(workers, tasks);
  if (workers <= 1) {
    for (int64_t task = 0; task < tasks; ++task) work(0, task);
    return;
  }
  hire(workers);
  Round round(workers, tasks, work);
  round_ = &round;
  ++rounds_;
  announce();
  round.serve(0);
  // A helper that comes later than this finds nothing, so a busy host cannot hold us up.
  round_ = nullptr;
  await([&] { return busy_ == 0; });
  round.rethrow();
}

void Crew::hire(unsigned workers) {
  try {
    for (unsigned worker = helpers_.size() + 1; worker < workers; ++worker) {
      helpers_.emplace_back([this, worker] { help(worker); });
    }
  } catch (const std::system_error&) {
    // Where the host allows no more threads, those that we have do all the work.
  }
}

void Crew::help(unsigned worker) {
  for (uint64_t seen = 0;;) {
    await([&] { return rounds_ != seen || is_dismissed_; });
    if (is_dismissed_) return;
    seen = rounds_;
    ++busy_;
    if (Round* const round = round_) round->serve(worker);
    if (--busy_ == 0) announce();
  }
}

// The next round is most often microseconds away, and waking from sleep takes longer than that.
void Crew::await(const std::function<bool()>& is_ready) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kPatience{200};
  // On a busy host, to yield is to lose a whole time slice.
  constexpr std::chrono::microseconds kBeforeYielding{10};
  const Clock::time_point start = Clock::now();
  for (Clock::duration waited{}; waited < kPatience; waited = Clock::now() - start) {
    if (is_ready()) return;
    if (waited > kBeforeYielding) std::this_thread::yield();
  }
  std::unique_lock lock(mutex_);
  changed_.wait(lock, is_ready);
}

void Crew::announce() {
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

}  // namespace uir::eval
