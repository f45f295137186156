#pragma once

#include <stop_token>

#include "jobs/submitted_compiler.hpp"
#include "queue/job_source.hpp"

namespace uir::server {

/// Runs one job after another until asked to stop. A job that the sandbox interrupts is given back.
void work(JobSource& source, const Host& host, const std::stop_token& stop);

}  // namespace uir::server
