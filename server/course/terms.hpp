#pragma once

#include <optional>
#include <string>

#include "common/clock.hpp"
#include "jobs/job.hpp"

namespace uir::server {

/// The part of an assignment that may change after it opens.
struct Terms {
  std::string title;
  double points = 100;
  std::optional<Instant> opens;
  std::optional<Instant> deadline;
  int grace_minutes = 0;
  int late_days = 0;
  double late_percent_per_day = 0;
  std::optional<int> attempts;
  bool last_counts = false;  ///< Otherwise the best does.
  JobLimits limits;

  bool has_opened(Instant time) const { return !opens || time >= *opens; }
  bool has_closed(Instant time) const { return deadline && time > closes(); }

  /// The last moment at which work is taken.
  std::optional<Instant> closes() const;

  /// The fraction taken off work that was received then. A day that has begun counts whole.
  double late_penalty(Instant received) const;

  /// The late policy in a sentence.
  std::string late_policy() const;

  /// All that bears on a score, in a few sentences.
  std::string summary() const;
};

}  // namespace uir::server
