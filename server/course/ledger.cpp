#include "course/ledger.hpp"

#include <algorithm>
#include <cmath>

namespace uir::server {

const Record& Ledger::record_of(const std::string& login) const {
  static const Record none;
  const auto found = records.find(login);
  return found == records.end() ? none : found->second;
}

Terms Ledger::terms_for(const Record& record) const {
  Terms terms = assignment.terms;
  if (terms.deadline) terms.deadline = std::max(terms.deadline, record.extended_to);
  if (terms.attempts) *terms.attempts += record.extra_attempts;
  return terms;
}

double Ledger::points_per_weight() const {
  double total = 0;
  for (const TestEntry& test : tests) total += test.voided ? 0 : test.weight;
  return assignment.terms.points / total;
}

Mark Ledger::mark(const Record& record, const Attempt& attempt) const {
  Mark mark{.late_penalty = terms_for(record).late_penalty(attempt.received)};
  if (!attempt.outcomes) return mark;
  mark.verdict = Verdict::Error;
  if (is_undecided(tests, *attempt.outcomes)) return mark;
  mark.verdict = Verdict::Pass;
  double earned = 0;
  for (const TestEntry& test : tests) {
    if (test.voided) continue;
    if (attempt.outcomes->at(test.id - 1) == kPassed) {
      earned += test.weight;
    } else {
      mark.verdict = Verdict::Fail;
    }
  }
  mark.score = rounded(earned * points_per_weight() * (1 - mark.late_penalty));
  return mark;
}

Standing Ledger::standing(const Record& record) const {
  Standing standing;
  for (const Attempt& attempt : record.attempts) {
    const Mark marked = mark(record, attempt);
    if (!marked.verdict) ++standing.pending;
    if (marked.verdict != Verdict::Error) ++standing.used;
    if (marked.score && (assignment.terms.last_counts || marked.score >= standing.score)) {
      standing.score = marked.score;
      standing.counted = attempt;
      standing.late_penalty = marked.late_penalty;
    }
  }
  if (record.overridden) standing.score = record.overridden->score;
  return standing;
}

Ledger load_ledger(Sql& sql, const std::string& assignment,
                   const std::optional<std::string>& login) {
  Ledger ledger{assignment_named(sql, assignment), tests_of(sql, assignment)};
  const std::string whose = login ? "assignment = ? AND login = ?" : "assignment = ? AND ? IS NULL";
  std::string owner;

  Rows attempts(sql,
                "SELECT login, s.id, received, outcomes FROM submissions s "
                "LEFT JOIN gradings g ON g.id = s.grading WHERE " +
                    whose + " ORDER BY s.id",
                assignment, login);
  for (Attempt a; attempts.read(owner, a.id, a.received, a.outcomes);) {
    ledger.records[owner].attempts.push_back(a);
  }

  Rows events(sql,
              "SELECT login, kind, at, author, reason, score, deadline, attempts FROM events "
              "WHERE login IS NOT NULL AND " +
                  whose + " ORDER BY id",
              assignment, login);
  std::string kind;
  std::optional<double> score;
  std::optional<Instant> deadline;
  std::optional<int> extra;
  for (Override o; events.read(owner, kind, o.at, o.author, o.reason, score, deadline, extra);) {
    Record& record = ledger.records[owner];
    o.score = score.value_or(0);
    if (kind == "override") record.overridden = score ? std::optional(o) : std::nullopt;
    if (deadline) record.extended_to = deadline;
    if (extra) record.extra_attempts = *extra;
  }
  return ledger;
}

bool is_undecided(const std::vector<TestEntry>& tests, const std::string& outcomes) {
  return std::ranges::any_of(tests, [&](const TestEntry& test) {
    return !test.voided && outcomes.at(test.id - 1) == kUndecided;
  });
}

double rounded(double points) { return std::round(points * 100) / 100; }

}  // namespace uir::server
