#include "queue/worker.hpp"

#include <thread>

#include "common/clock.hpp"
#include "common/log.hpp"
#include "jobs/run_job.hpp"

namespace uir::server {
namespace {

using std::chrono::milliseconds;

/// Says whether the call went through.
bool reach_queue(const std::function<void()>& call) {
  try {
    call();
    return true;
  } catch (const std::exception& error) {
    log(Level::Warning, "queue_unreachable", {{"error", error.what()}});
    return false;
  }
}

/// Reports progress twice a second while there is any, and in any case well within the lease.
void keep_leased(JobSource& source, const Job& job, const std::atomic<int>& done,
                 const std::stop_token& stop) {
  const int64_t renewal = job.lease_milliseconds / 4;
  int reported = 0;
  Instant due = now() + renewal;
  while (sleep_for(stop, milliseconds(std::min(renewal, kSecond / 2)))) {
    const int current = done;
    if (current == reported && now() < due) continue;
    if (!reach_queue([&] { source.report(job, current); })) continue;
    reported = current;
    due = now() + renewal;
  }
}

void carry_out(JobSource& source, const Job& job, const Host& host, const std::stop_token& stop) {
  std::atomic<int> done = 0;
  const std::jthread heartbeat(
      [&](const std::stop_token& finished) { keep_leased(source, job, done, finished); });
  JobResult result;
  try {
    result = run_job(
        job, [&](const std::string& hash) { return source.blob(hash); }, host, done);
  } catch (const sandbox::Interrupted&) {
    reach_queue([&] { source.give_back(job); });
    return;
  } catch (const std::exception& error) {
    result.error = error.what();
  }
  // A result is worth keeping until the queue is back.
  while (!reach_queue([&] { source.finish(job, result); }) &&
         sleep_for(stop, milliseconds(kSecond))) {
  }
}

}  // namespace

void work(JobSource& source, const Host& host, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::optional<Job> job;
    if (!reach_queue([&] { job = source.take(stop); })) sleep_for(stop, milliseconds(kSecond));
    if (job) carry_out(source, *job, host, stop);
  }
}

}  // namespace uir::server
