#include "course/reductions.hpp"

#include "common/refusal.hpp"

namespace uir::server {

int64_t request_reduction(Sql& sql, const QueueLimits& limits, const Submission& submission,
                          int64_t test) {
  const auto outcome = select<std::string>(sql, R"(
      SELECT substr(outcomes, t.id, 1) FROM submissions s JOIN gradings g ON g.id = s.grading
      JOIN tests t USING (assignment) WHERE s.id = ? AND t.id = ? AND NOT hidden)",
                                           submission.id, test);
  if (!outcome.starts_with(kFailed)) {
    throw Refusal::of_field("test", "is not a public test that this submission fails");
  }
  execute(sql, "INSERT OR IGNORE INTO reductions (submission, test) VALUES (?, ?)", submission.id,
          test);
  int64_t id = 0;
  bool reduced = false;
  Rows(sql, "SELECT id, program NOTNULL FROM reductions WHERE submission = ? AND test = ?",
       submission.id, test)
      .read(id, reduced);
  if (!reduced && !job_of(sql, submission.id, test)) {
    require_room(sql, limits, submission.login);
    enqueue(sql, submission.login, submission.id, test);
  }
  return id;
}

std::optional<Reduction> find_reduction(Sql& sql, int64_t id) {
  Reduction r{id};
  Rows rows(sql, "SELECT submission, test, program, message FROM reductions WHERE id = ?", id);
  return rows.read(r.submission, r.test, r.program, r.message) ? std::optional(r) : std::nullopt;
}

void record_reduction(Sql& sql, const JobEntry& job, const JobResult& result) {
  execute(sql, R"(UPDATE reductions SET program = nullif(?, ''), message = nullif(?, '')
                  WHERE submission = ? AND test = ?)",
          result.reduced, result.error.empty() ? result.message : "the server could not reduce it",
          job.submission, job.test);
}

}  // namespace uir::server
