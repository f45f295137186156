#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/clock.hpp"
#include "common/sql.hpp"

/// Joining the queue, and looking at it. queue/queue.hpp is the workers' side.
///
/// The queue goes round: in each round a student has at most one job, and a newcomer joins the
/// round in progress. Regrades run when no student is waiting.
namespace uir::server {

struct QueueLimits {
  int capacity = 5000;  ///< Students' jobs, waiting or running.
  int per_student = 5;
};

/// Refuses with 429 if that student has too many jobs, and with 503 if the queue has.
void require_room(Sql& sql, const QueueLimits& limits, const std::string& login);

/// Adds the job of grading a submission, or of reducing one of its tests, in `login`'s next turn.
void enqueue(Sql& sql, const std::string& login, int64_t submission, std::optional<int> test = {});

/// Adds a job for each graded submission to the assignment.
void enqueue_regrade(Sql& sql, int64_t regrade, const std::string& assignment);

struct JobEntry {
  int64_t id = 0;
  int64_t submission = 0;
  std::string assignment;
  std::string login;
  int64_t regrade = 0;
  std::optional<int> test;
  Instant since = 0;
  int64_t lease = 0;
  bool running = false;
  int tries = 0;
  int done = 0;  ///< Tests.

  std::string_view state() const { return running ? "running" : "queued"; }
  std::string_view kind() const;
};

/// The running jobs, and then the others in their order.
std::vector<JobEntry> first_jobs(Sql& sql, int limit);

/// The first job that no worker holds.
std::optional<JobEntry> next_job(Sql& sql);

std::optional<JobEntry> find_job(Sql& sql, int64_t id);

/// A student's own job, until it is done.
std::optional<JobEntry> job_of(Sql& sql, int64_t submission, std::optional<int> test = {});

/// Of a job that is waiting: 1 if it is next.
int64_t place_in_queue(Sql& sql, int64_t job);

struct QueueSize {
  int64_t queued = 0;
  int64_t running = 0;
  std::optional<Instant> oldest;
};
QueueSize queue_size(Sql& sql);

}  // namespace uir::server
