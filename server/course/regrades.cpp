#include "course/regrades.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "common/refusal.hpp"
#include "course/gradebook.hpp"
#include "course/job_table.hpp"
#include "course/ledger.hpp"

namespace uir::server {
namespace {

void set_voided(std::vector<TestEntry>& tests, const std::vector<int64_t>& ids, bool voided) {
  for (const int64_t id : ids) {
    if (id < 1 || id > std::ssize(tests)) {
      throw Refusal::of_field(voided ? "void" : "restore",
                              fmt::format("has {}, which is no test", id));
    }
    tests[id - 1].voided = voided;
  }
}

/// The assignment as the regrade would leave it.
struct Proposal {
  Ledger after;
  std::map<int64_t, int64_t> gradings;  ///< To put in force, by submission.
  std::optional<int64_t> unscored;      ///< A submission that would lose its score to an error.
  Preview preview;
};

/// Takes each rerun that is decided, and newer than the grading in force.
void take_reruns(Sql& sql, const Regrade& regrade, Proposal& proposal) {
  Rows rows(sql, R"(SELECT g.id, s.id, login, outcomes FROM submissions s CROSS JOIN gradings g
                    ON g.submission = s.id WHERE assignment = ? AND regrade = ? AND g.id > grading)",
            regrade.decision.assignment, regrade.id);
  int64_t grading = 0;
  int64_t submission = 0;
  std::string login;
  std::string outcomes;
  while (rows.read(grading, submission, login, outcomes)) {
    if (is_undecided(proposal.after.tests, outcomes)) {
      ++proposal.preview.errors;
      continue;
    }
    auto& attempts = proposal.after.records.at(login).attempts;
    std::ranges::find(attempts, submission, &Attempt::id)->outcomes = outcomes;
    proposal.gradings[submission] = grading;
  }
}

Proposal work_out(Sql& sql, const Regrade& regrade) {
  const Ledger before = load_ledger(sql, regrade.decision.assignment);
  Proposal proposal{before};
  Ledger& after = proposal.after;
  set_voided(after.tests, regrade.voids, true);
  set_voided(after.tests, regrade.restores, false);
  if (std::ranges::all_of(after.tests,
                          [](auto& test) { return test.voided || test.weight == 0; })) {
    throw Refusal::of_field("void", "leaves no test that has any weight");
  }
  take_reruns(sql, regrade, proposal);
  proposal.preview.pending = select(sql, "SELECT count(*) FROM jobs WHERE regrade = ?", regrade.id);
  for (const Account& student : gradebook_students(sql)) {
    const Record& was = before.record_of(student.login);
    const Record& is = after.record_of(student.login);
    for (size_t i = 0; i < was.attempts.size(); ++i) {
      if (before.mark(was, was.attempts[i]).score && !after.mark(is, is.attempts[i]).score) {
        proposal.unscored = was.attempts[i].id;
      }
    }
    const ScoreChange change{student, before.standing(was).score, after.standing(is).score};
    if (change.before != change.after) proposal.preview.changes.push_back(change);
  }
  return proposal;
}

std::string describe_regrade(const Regrade& regrade, const Proposal& proposal) {
  std::vector<std::string> parts;
  parts.reserve(regrade.voids.size() + regrade.restores.size() + 1);
  const auto& tests = proposal.after.tests;
  for (const int64_t id : regrade.voids) parts.push_back("voided " + tests[id - 1].name);
  for (const int64_t id : regrade.restores) parts.push_back("restored " + tests[id - 1].name);
  if (regrade.rerun) parts.push_back("reran " + counted(proposal.gradings.size(), "submission"));
  return fmt::format("{}; {} changed", fmt::join(parts, ", "),
                     counted(proposal.preview.changes.size(), "score"));
}

}  // namespace

int64_t propose_regrade(Sql& sql, const Regrade& regrade) {
  const Decision& decision = regrade.decision;
  decision.require_reason();
  assignment_named(sql, decision.assignment);
  if (regrade.voids.empty() && regrade.restores.empty() && !regrade.rerun) {
    throw Refusal::of_field("void", "or `restore` or `rerun` must ask for something");
  }
  if (std::ranges::find_first_of(regrade.voids, regrade.restores) != regrade.voids.end()) {
    throw Refusal::of_field("restore", "has a test that `void` has too");
  }
  const int64_t id = insert(sql, R"(INSERT INTO regrades (assignment, author, reason, voids,
                                    restores, rerun) VALUES (?, ?, ?, ?, ?, ?))",
                            decision.assignment, decision.author, printable(decision.reason),
                            json_line(regrade.voids), json_line(regrade.restores), regrade.rerun);
  work_out(sql, regrade_numbered(sql, id));  // For what it refuses.
  if (regrade.rerun) enqueue_regrade(sql, id, decision.assignment);
  return id;
}

Regrade regrade_numbered(Sql& sql, int64_t id) {
  Regrade regrade{id};
  auto& [assignment, author, reason] = regrade.decision;
  std::string voids;
  std::string restores;
  Rows rows(sql, R"(SELECT assignment, author, reason, voids, restores, rerun, applied
                    FROM regrades WHERE id = ?)",
            id);
  if (!rows.read(assignment, author, reason, voids, restores, regrade.rerun, regrade.applied)) {
    throw Refusal(Http::NotFound, "there is no regrade {}", id);
  }
  Json::parse(voids).get_to(regrade.voids);
  Json::parse(restores).get_to(regrade.restores);
  return regrade;
}

Preview preview_regrade(Sql& sql, const Regrade& regrade) {
  return regrade.applied ? Preview{} : work_out(sql, regrade).preview;
}

Preview apply_regrade(Sql& sql, const Regrade& regrade, const std::string& author) {
  if (regrade.applied) throw Refusal(Http::Conflict, "regrade {} is already applied", regrade.id);
  const Proposal proposal = work_out(sql, regrade);
  if (proposal.preview.pending > 0) {
    throw Refusal(Http::Conflict, "regrade {} has {} still to run", regrade.id,
                  counted(proposal.preview.pending, "submission"));
  }
  if (proposal.unscored) {
    throw Refusal(Http::Conflict,
                  "submission {} would lose its score, as a restored test ended in an error on it; "
                  "mend the cause, and restore the test with a rerun",
                  *proposal.unscored);
  }
  const std::string& assignment = regrade.decision.assignment;
  for (const TestEntry& test : proposal.after.tests) {
    execute(sql, "UPDATE tests SET voided = ? WHERE assignment = ? AND id = ?", test.voided,
            assignment, test.id);
  }
  for (const auto& [submission, grading] : proposal.gradings) {
    execute(sql, "UPDATE submissions SET grading = ? WHERE id = ?", grading, submission);
  }
  execute(sql, "UPDATE regrades SET applied = TRUE WHERE id = ?", regrade.id);
  note_event(sql, {assignment, author, regrade.decision.reason}, "regrade",
             describe_regrade(regrade, proposal));
  return proposal.preview;
}

}  // namespace uir::server
