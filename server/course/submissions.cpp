#include "course/submissions.hpp"

#include "base/text.hpp"
#include "common/refusal.hpp"
#include "course/blobs.hpp"
#include "course/ledger.hpp"

namespace uir::server {
namespace {

template <class... Args>
std::vector<Submission> select_submissions(Sql& sql, const std::string& rest, const Args&... args) {
  Rows rows(sql, "SELECT id, assignment, login, archive FROM submissions " + rest, args...);
  std::vector<Submission> submissions;
  for (Submission s; rows.read(s.id, s.assignment, s.login, s.archive);) submissions.push_back(s);
  return submissions;
}

void require_open(const Ledger& ledger, const Record& record, Instant time) {
  const std::string& name = ledger.assignment.name;
  const Terms terms = ledger.terms_for(record);
  if (!terms.has_opened(time)) refuse_assignment(name);
  if (terms.has_closed(time)) {
    throw Refusal(Http::Forbidden, "`{}` closed at {}", name, format_time(*terms.closes()));
  }
  if (terms.attempts && ledger.standing(record).used >= *terms.attempts) {
    throw Refusal(Http::Forbidden, "you have used your {} at `{}`",
                  counted(*terms.attempts, "attempt"), name);
  }
}

}  // namespace

void require_admission(Sql& sql, const QueueLimits& limits, const Account& who,
                       const std::string& assignment, Instant time) {
  const Ledger ledger = load_ledger(sql, assignment, who.login);
  if (who.is_bound_by_terms()) require_open(ledger, ledger.record_of(who.login), time);
  require_room(sql, limits, who.login);
}

Submission submit(Sql& sql, const QueueLimits& limits, const Account& who,
                  const std::string& assignment, const std::string& archive, Instant received) {
  require_admission(sql, limits, who, assignment, received);
  const std::string blob = save_blob(sql, archive);
  const int64_t id = insert(
      sql, "INSERT INTO submissions (assignment, login, received, archive) VALUES (?, ?, ?, ?)",
      assignment, who.login, received, blob);
  enqueue(sql, who.login, id);
  return {id, assignment, who.login, blob};
}

std::optional<Submission> find_submission(Sql& sql, int64_t id) {
  return first_of(select_submissions(sql, "WHERE id = ?", id));
}

std::vector<Submission> list_submissions(Sql& sql, const SubmissionQuery& query) {
  return select_submissions(sql,
                            fmt::format("WHERE {} AND (?2 IS NULL OR assignment = ?2) AND id < ?3 "
                                        "ORDER BY id DESC LIMIT ?4",
                                        query.login ? "login = ?1" : "TRUE"),
                            query.login, query.assignment, query.before, query.limit);
}

void record_grading(Sql& sql, const JobEntry& job, const JobResult& result) {
  const int64_t id = insert(sql, R"(INSERT INTO gradings (submission, regrade, finished, outcomes,
                                                          details) VALUES (?, ?, ?, ?, ?))",
                            job.submission, job.regrade, now(), result.outcomes, json_line(result));
  if (job.regrade == 0) {
    execute(sql, "UPDATE submissions SET grading = ? WHERE id = ?", id, job.submission);
  }
}

JobResult grading_of(Sql& sql, int64_t submission) {
  return Json::parse(select<std::string>(
      sql, "SELECT details FROM gradings WHERE id = (SELECT grading FROM submissions WHERE id = ?)",
      submission));
}

}  // namespace uir::server
