#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/accounts.hpp"
#include "course/job_table.hpp"
#include "jobs/job.hpp"

namespace uir::server {

struct Submission {
  int64_t id = 0;
  std::string assignment;
  std::string login;
  std::string archive;  ///< Its blob.
};

/// Refuses unless the assignment is open to that person at that time, with an attempt left and
/// room in the queue. An instructor needs only the room.
void require_admission(Sql& sql, const QueueLimits& limits, const Account& who,
                       const std::string& assignment, Instant time);

/// Stores an archive that has been inspected, and queues its grading. Refuses as above.
Submission submit(Sql& sql, const QueueLimits& limits, const Account& who,
                  const std::string& assignment, const std::string& archive, Instant received);

std::optional<Submission> find_submission(Sql& sql, int64_t id);

struct SubmissionQuery {
  std::optional<std::string> assignment;
  std::optional<std::string> login;
  int64_t before = 0;
  int64_t limit = 0;
};

/// Newest first.
std::vector<Submission> list_submissions(Sql& sql, const SubmissionQuery& query);

/// A submission's first grading is in force at once, and a regrade's once that is applied.
void record_grading(Sql& sql, const JobEntry& job, const JobResult& result);

/// The whole of the grading in force. It has the hidden tests too.
JobResult grading_of(Sql& sql, int64_t submission);

}  // namespace uir::server
