#pragma once

#include <optional>
#include <string>

#include "course/submissions.hpp"

namespace uir::server {

/// A failing test, shrunk against the submission that fails it.
struct Reduction {
  int64_t id = 0;
  int64_t submission = 0;
  int test = 0;
  std::optional<std::string> program;
  std::optional<std::string> message;
};

/// Queues one in the student's turn, unless it is there already, and gives its id. Refuses a test
/// that is hidden, whoever asks, and one that the submission does not fail.
int64_t request_reduction(Sql& sql, const QueueLimits& limits, const Submission& submission,
                          int64_t test);

std::optional<Reduction> find_reduction(Sql& sql, int64_t id);

void record_reduction(Sql& sql, const JobEntry& job, const JobResult& result);

}  // namespace uir::server
