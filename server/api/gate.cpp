#include "api/gate.hpp"

#include <algorithm>

#include "common/refusal.hpp"

namespace uir::server {
namespace {

constexpr int kMaxWaitingEach = 256;
constexpr std::chrono::seconds kMaxWait{60};

}  // namespace

void Gate::enter(const std::string& sender) {
  std::unique_lock lock(mutex_);
  if (free_ > 0) {
    --free_;
    last_admission_[sender] = ++admissions_;
    return;
  }
  if (std::ranges::count(waiting_, sender, &Waiter::sender) >= kMaxWaitingEach) {
    throw Refusal(Http::TooManyRequests, "you have too many requests waiting");
  }
  Waiter waiter{sender};
  const auto place = waiting_.insert(waiting_.end(), &waiter);
  if (waiter.called.wait_for(lock, kMaxWait, [&] { return waiter.admitted; })) return;
  waiting_.erase(place);
  throw Refusal(Http::Unavailable, "the server is too busy; try again");
}

void Gate::leave() {
  const std::lock_guard lock(mutex_);
  if (waiting_.empty()) {
    ++free_;
    return;
  }
  const auto next = std::ranges::min_element(
      waiting_, {}, [&](const Waiter* waiter) { return last_admission_[waiter->sender]; });
  Waiter& waiter = **next;
  waiting_.erase(next);
  last_admission_[waiter.sender] = ++admissions_;
  waiter.admitted = true;
  waiter.called.notify_one();
}

}  // namespace uir::server
