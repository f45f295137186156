#include "eval/parallel.hpp"

#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace uir::eval {

void run_tasks(unsigned workers, int64_t tasks,
               const std::function<void(unsigned, int64_t)>& work) {
  std::atomic<int64_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto serve = [&](unsigned worker) {
    try {
      for (int64_t task = next++; task < tasks && !has_failed; task = next++) work(worker, task);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::vector<std::jthread> helpers;
  try {
    for (unsigned worker = 1; worker < workers && worker < tasks; ++worker) {
      helpers.emplace_back(serve, worker);
    }
  } catch (const std::system_error&) {
    // Where the host allows no more threads, those that we have do all the work.
  }
  serve(0);
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace uir::eval
