#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/clock.hpp"
#include "common/sql.hpp"

/// What instructors do to grades by hand. Nothing here is ever changed or deleted.
namespace uir::server {

struct Decision {
  std::string assignment;
  std::string author;
  std::string reason;

  /// Refuses a blank or endless reason.
  void require_reason() const;
};

struct Event {
  Instant at = 0;
  std::string kind;  ///< override, extension, regrade or terms
  std::optional<std::string> login;
  std::string author;
  std::string change;
  std::string reason;
};

/// Without a score, lifts the override.
void override_score(Sql& sql, const Decision& decision, const std::string& login,
                    std::optional<double> score);

/// Each of the two, if given, replaces what an earlier extension gave.
void extend(Sql& sql, const Decision& decision, const std::string& login,
            std::optional<Instant> deadline, std::optional<int64_t> extra_attempts);

/// Records a change that concerns the whole class.
void note_event(Sql& sql, const Decision& decision, const std::string& kind,
                const std::string& change);

/// Newest first.
std::vector<Event> events_of(Sql& sql, const std::string& assignment);

}  // namespace uir::server
