#pragma once

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <string>

#include "jobs/machine_lock.hpp"

namespace uir::server {

/// Lets a few requests at a time do heavy work. The next through is the one whose sender was let
/// through longest ago, so that nobody can crowd the others out.
class Gate {
 public:
  explicit Gate(unsigned places) : free_(places) {}

  /// Waits for a place, and calls `work` in it. Refuses with 429 a sender who has too many
  /// waiting, and with 503 one who has waited too long.
  template <class Work>
  auto pass(const std::string& sender, const Work& work) {
    enter(sender);
    const std::unique_ptr<Gate, void (*)(Gate*)> place(this, [](Gate* gate) { gate->leave(); });
    const MachineLock lock(MachineLock::Use::Request);
    return work();
  }

 private:
  struct Waiter {
    std::string sender;
    std::condition_variable called;
    bool admitted = false;
  };

  void enter(const std::string& sender);
  void leave();

  std::mutex mutex_;
  unsigned free_;
  std::list<Waiter*> waiting_;
  uint64_t admissions_ = 0;
  std::map<std::string, uint64_t> last_admission_;
};

}  // namespace uir::server
