#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>

#include "common/json.hpp"

namespace uir::server {

/// Milliseconds since 1970 in UTC, as the database holds them.
using Instant = int64_t;

inline constexpr int64_t kSecond = 1000;
inline constexpr int64_t kMinute = 60 * kSecond;
inline constexpr int64_t kDay = 24 * 60 * kMinute;

Instant now();

/// RFC 3339, in UTC.
std::string format_time(Instant time);
Json time_or_null(std::optional<Instant> time);

/// RFC 3339, with its offset.
std::optional<Instant> parse_time(const std::string& text);

/// A wall clock's reading, "2030-01-31T23:59:00", in an IANA zone. Refuses an unknown zone, and a
/// reading that a change of the clocks skips or repeats.
Instant local_time(const std::string& reading, const std::string& zone);

/// Sleeps, and says whether it slept to the end without being asked to stop.
bool sleep_for(const std::stop_token& stop, std::chrono::milliseconds duration);

}  // namespace uir::server
