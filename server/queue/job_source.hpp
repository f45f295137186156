#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "jobs/job.hpp"

namespace uir::server {

/// Where a worker gets its jobs. Two threads may call it at once. Any call may throw, and may then
/// be made again.
class JobSource {
 public:
  virtual ~JobSource() = default;

  /// Waits up to a second for a job, and starts it.
  virtual std::optional<Job> take(const std::stop_token& stop) = 0;

  virtual std::string blob(const std::string& hash) = 0;

  /// Says that the job is running and how many tests are done, which renews its lease.
  virtual void report(const Job& job, int done) = 0;

  /// The first result to arrive is the job's, however many workers ran it.
  virtual void finish(const Job& job, const JobResult& result) = 0;

  /// Hands the job back, without its having had a try.
  virtual void give_back(const Job& job) = 0;
};

}  // namespace uir::server
