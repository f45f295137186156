#include "course/job_table.hpp"

#include "base/text.hpp"
#include "common/refusal.hpp"

namespace uir::server {
namespace {

template <class... Args>
std::vector<JobEntry> select_jobs(Sql& sql, const std::string& rest, const Args&... args) {
  Rows rows(sql,
            "SELECT j.id, submission, assignment, login, regrade, test, since, lease, started, "
            "tries, done FROM jobs j JOIN submissions s ON s.id = j.submission " +
                rest,
            args...);
  std::vector<JobEntry> jobs;
  for (JobEntry j; rows.read(j.id, j.submission, j.assignment, j.login, j.regrade, j.test, j.since,
                             j.lease, j.running, j.tries, j.done);) {
    jobs.push_back(j);
  }
  return jobs;
}

}  // namespace

std::string_view JobEntry::kind() const {
  if (test) return "reduce";
  return regrade != 0 ? "regrade" : "grade";
}

void require_room(Sql& sql, const QueueLimits& limits, const std::string& login) {
  // Here and below, the plus keeps SQLite from scanning the whole queue by its order.
  const int64_t own = select(sql, R"(SELECT count(*) FROM submissions s CROSS JOIN jobs j
                                     ON j.submission = s.id WHERE login = ? AND +regrade = 0)",
                             login);
  if (own >= limits.per_student) {
    throw Refusal(Http::TooManyRequests, "you have {} in the queue; wait for one to finish",
                  counted(own, "job"));
  }
  if (select(sql, "SELECT count(*) FROM jobs WHERE regrade = 0") >= limits.capacity) {
    throw Refusal(Http::Unavailable, "the queue is full, and this was not taken; try again");
  }
}

void enqueue(Sql& sql, const std::string& login, int64_t submission, std::optional<int> test) {
  const int64_t round = select(sql, R"(SELECT coalesce(
      (SELECT turn FROM jobs WHERE regrade = 0 AND NOT started ORDER BY turn LIMIT 1),
      (SELECT max(turn) + 1 FROM turns), 0))");
  const int64_t turn =
      std::max(round, select(sql, "SELECT turn + 1 FROM turns WHERE login = ?", login));
  execute(sql, "REPLACE INTO turns (login, turn) VALUES (?, ?)", login, turn);
  execute(sql, "INSERT INTO jobs (submission, regrade, test, turn, since) VALUES (?, 0, ?, ?, ?)",
          submission, test, turn, now());
}

void enqueue_regrade(Sql& sql, int64_t regrade, const std::string& assignment) {
  execute(sql, R"(INSERT INTO jobs (submission, regrade, turn, since) SELECT id, ?, 0, ?
                  FROM submissions WHERE assignment = ? AND grading IS NOT NULL ORDER BY id)",
          regrade, now(), assignment);
}

std::vector<JobEntry> first_jobs(Sql& sql, int limit) {
  return select_jobs(sql, "ORDER BY started DESC, regrade, turn, j.id LIMIT ?", limit);
}

std::optional<JobEntry> next_job(Sql& sql) {
  return first_of(
      select_jobs(sql, "WHERE held_until <= ? ORDER BY regrade, turn, j.id LIMIT 1", now()));
}

std::optional<JobEntry> find_job(Sql& sql, int64_t id) {
  return first_of(select_jobs(sql, "WHERE j.id = ?", id));
}

std::optional<JobEntry> job_of(Sql& sql, int64_t submission, std::optional<int> test) {
  return first_of(
      select_jobs(sql, "WHERE submission = ? AND +regrade = 0 AND test IS ?", submission, test));
}

int64_t place_in_queue(Sql& sql, int64_t job) {
  return select(sql, R"(SELECT count(*) FROM jobs WHERE NOT started AND (regrade, turn, id) <=
                        (SELECT regrade, turn, id FROM jobs WHERE id = ?))",
                job);
}

QueueSize queue_size(Sql& sql) {
  QueueSize size;
  Rows(sql, "SELECT total(NOT started), total(started), min(since) FROM jobs")
      .read(size.queued, size.running, size.oldest);
  return size;
}

}  // namespace uir::server
