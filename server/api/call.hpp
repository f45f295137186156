#pragma once

#include <optional>
#include <string>
#include <thread>

#include "api/fields.hpp"
#include "api/gate.hpp"
#include "api/metrics.hpp"
#include "base/limits.hpp"
#include "course/assignments.hpp"
#include "course/doorkeeper.hpp"
#include "course/job_table.hpp"
#include "http/message.hpp"
#include "queue/queue.hpp"

namespace uir::server {

struct Settings {
  /// For a program that comes in a request. These keep any one to a few seconds.
  Limits limits{
      .file_size = 32 << 20, .nodes = 2'000'000, .memory = 1 << 30, .steps = 2'000'000'000};
  QueueLimits queue;
  bool no_sandbox = false;
};

/// What all requests share.
struct Service {
  store::Database& database;
  Queue& queue;
  const Settings settings;
  Doorkeeper doorkeeper{database.path()};
  Metrics metrics;
  Gate programs{std::max(2U, std::thread::hardware_concurrency())};
  // Apart from the programs, so that no amount of checking delays a submission.
  Gate archives{std::max(2U, std::thread::hardware_concurrency())};
};

/// Part of a listing that goes by descending id.
struct Page {
  int64_t before = INT64_MAX;
  int64_t limit = 50;

  /// `{KEY: items, "next": ...}`, for items that each have an `id`.
  Response response(const std::string& key, Json items) const;
};

/// One request that has found its route, from someone who may use it.
struct Call {
  Service& service;
  Request& request;
  Account who;
  std::string name;  ///< The path's {name}.
  int64_t id = 0;    ///< The path's {id}.

  template <class Work>
  auto read(const Work& work) const {
    return service.database.read(work);
  }
  template <class Work>
  auto write(const Work& work) const {
    return service.database.write(work);
  }

  /// The body, as a small JSON object.
  Fields fields(std::initializer_list<std::string_view> known) const;

  Page page() const;

  /// The one person whose work the caller may see, or nothing for everyone's.
  std::optional<std::string> sees_only() const;

  bool may_see(const Assignment& assignment) const;
  /// The one that the path names. Refuses one that the caller may not see.
  Assignment assignment(Sql& sql) const;
};

}  // namespace uir::server
