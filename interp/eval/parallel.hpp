#pragma once

#include <cstdint>
#include <functional>

namespace uir::eval {

/// Calls `work(worker, task)` for each task, handing them out in ascending order to at most
/// `workers` threads, of which the caller's is worker 0. Rethrows the first exception.
void run_tasks(unsigned workers, int64_t tasks, const std::function<void(unsigned, int64_t)>& work);

}  // namespace uir::eval
