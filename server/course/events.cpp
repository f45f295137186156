#include "course/events.hpp"

#include <fmt/ranges.h>

#include "base/text.hpp"
#include "common/refusal.hpp"
#include "course/accounts.hpp"
#include "course/assignments.hpp"

namespace uir::server {
namespace {

constexpr size_t kMaxReason = 2000;
constexpr int kMaxExtraAttempts = 1000;

struct Effect {
  std::optional<std::string> login;
  std::optional<double> score;
  std::optional<Instant> deadline;
  std::optional<int64_t> attempts;
};

void add_event(Sql& sql, const Decision& decision, const std::string& kind,
               const std::string& change, const Effect& effect) {
  decision.require_reason();
  execute(sql,
          R"(INSERT INTO events (assignment, kind, at, author, reason, change, login, score,
                                 deadline, attempts) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
          decision.assignment, kind, now(), decision.author, printable(decision.reason), change,
          effect.login, effect.score, effect.deadline, effect.attempts);
}

}  // namespace

void Decision::require_reason() const {
  if (reason.find_first_not_of(" \t\r\n") == std::string::npos || reason.size() > kMaxReason) {
    throw Refusal::of_field("reason", fmt::format("must say why, in up to {} bytes", kMaxReason));
  }
}

void override_score(Sql& sql, const Decision& decision, const std::string& login,
                    std::optional<double> score) {
  const double points = assignment_named(sql, decision.assignment).terms.points;
  if (score && (*score < 0 || *score > 2 * points)) {
    throw Refusal::of_field("score",
                            fmt::format("must be from 0 to {}, twice the full score", 2 * points));
  }
  add_event(sql, decision, "override", score ? fmt::format("score {}", *score) : "override lifted",
            {.login = account_named(sql, login).login, .score = score});
}

void extend(Sql& sql, const Decision& decision, const std::string& login,
            std::optional<Instant> deadline, std::optional<int64_t> extra_attempts) {
  const Terms terms = assignment_named(sql, decision.assignment).terms;
  std::vector<std::string> changes;
  if (deadline) {
    if (!terms.deadline) throw Refusal::of_field("deadline", "extends nothing: there is none");
    if (*deadline < *terms.deadline) {
      throw Refusal::of_field("deadline", "is before the class's, " + format_time(*terms.deadline));
    }
    changes.push_back("deadline " + format_time(*deadline));
  }
  if (extra_attempts) {
    if (*extra_attempts < 0 || *extra_attempts > kMaxExtraAttempts) {
      throw Refusal::of_field("attempts", fmt::format("must be from 0 to {}", kMaxExtraAttempts));
    }
    changes.push_back(counted(*extra_attempts, "extra attempt"));
  }
  if (changes.empty()) throw Refusal::of_field("deadline", "or `attempts` is required");
  add_event(sql, decision, "extension", fmt::format("{}", fmt::join(changes, ", ")),
            {account_named(sql, login).login, {}, deadline, extra_attempts});
}

void note_event(Sql& sql, const Decision& decision, const std::string& kind,
                const std::string& change) {
  add_event(sql, decision, kind, change, {});
}

std::vector<Event> events_of(Sql& sql, const std::string& assignment) {
  Rows rows(sql, R"(SELECT at, kind, login, author, change, reason FROM events
                    WHERE assignment = ? ORDER BY id DESC)",
            assignment);
  std::vector<Event> events;
  for (Event e; rows.read(e.at, e.kind, e.login, e.author, e.change, e.reason);)
    events.push_back(e);
  return events;
}

}  // namespace uir::server
