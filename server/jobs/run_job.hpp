#pragma once

#include <atomic>

#include "jobs/frozen_suite.hpp"
#include "jobs/job.hpp"
#include "jobs/submitted_compiler.hpp"

namespace uir::server {

/// Builds the submission, then grades it or reduces one test against it, on the calling thread.
/// Counts the tests in `done` as they end. Throws for a failure of ours that leaves no result.
JobResult run_job(const Job& job, const BlobSource& blobs, const Host& host,
                  std::atomic<int>& done);

}  // namespace uir::server
