#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "queue/redis.hpp"

/// How the server and remote workers talk.
///
///     SQLite --lease--> relay --- uir:jobs, uir:blob:HASH ---> workers (one consumer group)
///            <-record--       <-- uir:events ------------------
///
/// Redis only carries messages, and may lose any of them: SQLite's lease then runs out, and the
/// job is offered again. `uir:jobs` holds just the few jobs that are next and not yet taken, so
/// the order of the queue is still SQLite's.
namespace uir::server {

inline constexpr std::string_view kJobStream = "uir:jobs";
inline constexpr std::string_view kEventStream = "uir:events";
inline constexpr std::string_view kWorkerGroup = "workers";

inline std::string blob_key(const std::string& hash) { return "uir:blob:" + hash; }

struct StreamEntry {
  std::string id;
  Json message;  ///< Not an object if it is not one of ours.
};

inline void append_entry(Redis& redis, std::string_view stream, const Json& message) {
  redis.command({"XADD", stream, "*", "json", json_line(message)});
}

/// From Redis's list of [id, [field, value]].
inline std::vector<StreamEntry> stream_entries(const Json& list) {
  std::vector<StreamEntry> entries;
  for (const Json& entry : list) {
    entries.push_back(
        {entry.at(0), Json::parse(entry.at(1).at(1).get<std::string>(), nullptr, false)});
  }
  return entries;
}

/// From the reply of XREAD or XREADGROUP on one stream.
inline std::vector<StreamEntry> entries_read(const Json& reply) {
  return stream_entries(reply.is_null() ? Json::array() : reply.at(0).at(1));
}

}  // namespace uir::server
