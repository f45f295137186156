#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/accounts.hpp"
#include "course/events.hpp"

/// A regrade is proposed, which changes no score, and then applied.
namespace uir::server {

struct Regrade {
  int64_t id = 0;
  Decision decision;
  std::vector<int64_t> voids;     ///< Tests that stop counting.
  std::vector<int64_t> restores;  ///< Tests that count again.
  bool rerun = false;
  bool applied = false;
};

struct ScoreChange {
  Account student;
  std::optional<double> before;
  std::optional<double> after;
};

/// What applying a regrade now would do.
struct Preview {
  int64_t pending = 0;  ///< Submissions still to run.
  int errors = 0;       ///< Reruns that ended in an error. Those submissions keep what they had.
  std::vector<ScoreChange> changes;
};

/// Gives its id. A rerun joins the queue.
int64_t propose_regrade(Sql& sql, const Regrade& regrade);

/// Refuses an unknown id.
Regrade regrade_numbered(Sql& sql, int64_t id);

Preview preview_regrade(Sql& sql, const Regrade& regrade);

/// Refuses one that is running or applied, or that would turn a score into an error.
Preview apply_regrade(Sql& sql, const Regrade& regrade, const std::string& author);

}  // namespace uir::server
