#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/assignments.hpp"

/// Scores. None is stored: each follows from what the tests did and the terms now in force.
namespace uir::server {

struct Attempt {
  int64_t id = 0;  ///< The submission's.
  Instant received = 0;
  std::optional<std::string> outcomes;  ///< Once graded. See JobResult.
};

struct Override {
  double score = 0;
  std::string author;
  std::string reason;
  Instant at = 0;
};

/// One person's part in an assignment.
struct Record {
  std::vector<Attempt> attempts;  ///< Oldest first.
  std::optional<Instant> extended_to;
  int extra_attempts = 0;
  std::optional<Override> overridden;
};

struct Mark {
  std::optional<Verdict> verdict;  ///< None until it is graded.
  std::optional<double> score;     ///< None for an error, which never stands for a score.
  double late_penalty = 0;
};

struct Standing {
  std::optional<double> score;     ///< With any override.
  std::optional<Attempt> counted;  ///< The submission that counts.
  double late_penalty = 0;         ///< That one's.
  int used = 0;                    ///< Attempts: all submissions but the errors.
  int pending = 0;
};

struct Ledger {
  Assignment assignment;
  std::vector<TestEntry> tests;
  std::map<std::string, Record> records;  ///< By login, for those who have one.

  const Record& record_of(const std::string& login) const;

  /// The assignment's terms, with that person's extension.
  Terms terms_for(const Record& record) const;

  /// What a test's weight is worth, in the assignment's points.
  double points_per_weight() const;

  Mark mark(const Record& record, const Attempt& attempt) const;
  Standing standing(const Record& record) const;
};

/// Everyone's records, or one person's. Refuses an unknown assignment.
Ledger load_ledger(Sql& sql, const std::string& assignment,
                   const std::optional<std::string>& login = {});

/// Whether we failed to judge a test that counts.
bool is_undecided(const std::vector<TestEntry>& tests, const std::string& outcomes);

/// To a hundredth of a point.
double rounded(double points);

}  // namespace uir::server
