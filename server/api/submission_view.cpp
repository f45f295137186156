#include "api/submission_view.hpp"

#include <algorithm>

namespace uir::server {
namespace {

const Attempt& attempt_of(const Ledger& ledger, const Submission& submission) {
  return *std::ranges::find(ledger.record_of(submission.login).attempts, submission.id,
                            &Attempt::id);
}

Json progress_of(const JobEntry& job, const Ledger& ledger, const Account& viewer) {
  // A compiler could spell a hidden test out in how long it takes over it.
  const auto shown = std::ranges::count_if(
      ledger.tests, [&](const TestEntry& test) { return viewer.instructor || !test.hidden; });
  return {{"done", std::min<int64_t>(job.done, shown)}, {"total", ledger.tests.size()}};
}

Json hidden_totals(const Ledger& ledger, const std::string& outcomes) {
  int count = 0;
  int passed = 0;
  double weight = 0;
  double earned = 0;
  for (const TestEntry& test : ledger.tests) {
    if (!test.hidden || test.voided) continue;
    ++count;
    weight += test.weight;
    if (outcomes[test.id - 1] != kPassed) continue;
    ++passed;
    earned += test.weight;
  }
  const double worth = ledger.points_per_weight();
  return {{"count", count},
          {"passed", passed},
          {"score", rounded(earned * worth)},
          {"points", rounded(weight * worth)}};
}

Json visible_tests(const Ledger& ledger, JobResult result, const Account& viewer) {
  Json tests = Json::array();
  if (result.tests.empty()) return tests;
  for (const TestEntry& test : ledger.tests) {
    if (test.hidden && !viewer.instructor) continue;
    Json& shown = tests.emplace_back(std::move(result.tests.at(test.id - 1)));
    shown.update({{"id", test.id},
                  {"weight", test.weight},
                  {"hidden", test.hidden},
                  {"voided", test.voided}});
  }
  return tests;
}

}  // namespace

Json submission_summary(Sql& sql, const Ledger& ledger, const Submission& submission,
                        const Account& viewer) {
  const Record& record = ledger.record_of(submission.login);
  const Attempt& attempt = attempt_of(ledger, submission);
  const Mark mark = ledger.mark(record, attempt);
  const auto counted = ledger.standing(record).counted;
  const auto job = attempt.outcomes ? std::nullopt : job_of(sql, submission.id);
  return {{"id", submission.id},
          {"assignment", submission.assignment},
          {"student", submission.login},
          {"received", format_time(attempt.received)},
          {"state", job ? job->state() : "done"},
          {"place", job && !job->running ? Json(place_in_queue(sql, job->id)) : Json()},
          {"progress", job && job->running ? progress_of(*job, ledger, viewer) : Json()},
          {"verdict", mark.verdict ? Json(name_of(*mark.verdict)) : Json()},
          {"score", or_null(mark.score)},
          {"points", ledger.assignment.terms.points},
          {"late_penalty", mark.late_penalty},
          {"counts", counted && counted->id == submission.id}};
}

Json submission_details(Sql& sql, const Submission& submission, const Account& viewer) {
  const Ledger ledger = load_ledger(sql, submission.assignment, submission.login);
  Json view = submission_summary(sql, ledger, submission, viewer);
  const auto& outcomes = attempt_of(ledger, submission).outcomes;
  if (!outcomes) return view;
  const bool undecided = is_undecided(ledger.tests, *outcomes);
  if (undecided) {
    view["message"] =
        "the server could not grade this, which is no fault of yours and used no attempt";
    // An error is free, so it must not be a way to see results without spending attempts.
    if (!viewer.instructor) return view;
  }
  JobResult result = grading_of(sql, submission.id);
  if (!result.error.empty()) {
    view["message"] = result.error;
    return view;
  }
  if (!result.message.empty()) view["message"] = result.message;
  view["build"] = {{"ok", result.built}, {"log", result.build_log}};
  view["hidden"] = hidden_totals(ledger, *outcomes);
  view["tests"] = visible_tests(ledger, std::move(result), viewer);
  return view;
}

}  // namespace uir::server
