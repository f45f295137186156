#pragma once

#include <condition_variable>
#include <mutex>

#include "common/clock.hpp"
#include "queue/job_source.hpp"
#include "store/database.hpp"

namespace uir::server {

/// A job whose worker vanishes or meets an error is run again, up to this many times in all. Then
/// its result is an `error`.
inline constexpr int kMaxTries = 4;

/// The queue of record, in SQLite. Any number of threads and processes may share it.
class Queue : public JobSource {
 public:
  Queue(store::Database& database, int64_t lease_milliseconds)
      : database_(database), lease_milliseconds_(lease_milliseconds) {}

  /// Holds the next job for someone who has yet to start it, which costs it no try.
  std::optional<Job> lease();

  /// Holds it for longer. False if the lease has passed to another, or the job is done.
  bool renew(const Job& job);

  /// Tells this process's idle workers that there is a job. Others find it within a second.
  void wake();

  std::optional<Job> take(const std::stop_token& stop) override;
  std::string blob(const std::string& hash) override;
  void report(const Job& job, int done) override;
  void finish(const Job& job, const JobResult& result) override;
  void give_back(const Job& job) override;

 private:
  store::Database& database_;
  const int64_t lease_milliseconds_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  uint64_t wakings_ = 0;
};

}  // namespace uir::server
