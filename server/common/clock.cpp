#include "common/clock.hpp"

#include <cctz/time_zone.h>

#include <condition_variable>
#include <mutex>

#include "common/refusal.hpp"

namespace uir::server {
namespace {

using Moment = cctz::time_point<std::chrono::milliseconds>;

Instant instant_of(Moment moment) { return moment.time_since_epoch().count(); }

std::optional<Moment> parse_moment(const std::string& text) {
  Moment moment;
  if (!cctz::parse("%Y-%m-%dT%H:%M:%E*S%Ez", text, cctz::utc_time_zone(), &moment)) return {};
  return moment;
}

}  // namespace

Instant now() {
  return instant_of(std::chrono::floor<Moment::duration>(std::chrono::system_clock::now()));
}

std::string format_time(Instant time) {
  return cctz::format("%Y-%m-%dT%H:%M:%E*SZ", Moment(Moment::duration(time)),
                      cctz::utc_time_zone());
}

Json time_or_null(std::optional<Instant> time) { return time ? Json(format_time(*time)) : Json(); }

std::optional<Instant> parse_time(const std::string& text) {
  // A year of more than four digits would overflow.
  const auto moment = text.find('-') == 4 ? parse_moment(text) : std::nullopt;
  return moment ? std::optional(instant_of(*moment)) : std::nullopt;
}

Instant local_time(const std::string& reading, const std::string& zone) {
  cctz::time_zone rules;
  if (!cctz::load_time_zone(zone, &rules)) {
    throw Refusal(Http::BadRequest, "`{}` is not a time zone such as America/New_York", zone);
  }
  const auto as_utc = parse_moment(reading + "Z");
  if (!as_utc) throw Refusal(Http::BadRequest, "`{}` is not a date and time", reading);
  const auto found = rules.lookup(cctz::convert(*as_utc, cctz::utc_time_zone()));
  if (found.kind != cctz::time_zone::civil_lookup::UNIQUE) {
    throw Refusal(Http::BadRequest, "the clocks change at {} in {}; give an offset", reading, zone);
  }
  return instant_of(found.pre);
}

bool sleep_for(const std::stop_token& stop, std::chrono::milliseconds duration) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace uir::server
