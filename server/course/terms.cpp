#include "course/terms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace uir::server {

std::optional<Instant> Terms::closes() const {
  if (!deadline) return {};
  return *deadline + grace_minutes * kMinute + late_days * kDay;
}

double Terms::late_penalty(Instant received) const {
  if (!deadline) return 0;
  const int64_t late = std::max<int64_t>(0, received - *deadline - grace_minutes * kMinute);
  const int64_t days = (late + kDay - 1) / kDay;
  return std::min(1.0, static_cast<double>(days) * late_percent_per_day / 100);
}

std::string Terms::late_policy() const {
  if (!deadline) return "There is no deadline.";
  const std::string grace =
      grace_minutes == 0 ? ""
                         : fmt::format(", after {} of grace", counted(grace_minutes, "minute"));
  if (late_days == 0) return fmt::format("Late work is not taken{}.", grace);
  return fmt::format("Late work loses {}% for each day begun, and is taken for {}{}.",
                     late_percent_per_day, counted(late_days, "day"), grace);
}

std::string Terms::summary() const {
  return fmt::format("{} points for the {} of {}. {}{}{}", points, last_counts ? "last" : "best",
                     attempts ? counted(*attempts, "attempt") : "any number of attempts",
                     opens ? "Opens " + format_time(*opens) + ". " : "",
                     deadline ? "Due " + format_time(*deadline) + ". " : "", late_policy());
}

}  // namespace uir::server
