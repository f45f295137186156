#include "queue/queue.hpp"

#include <fmt/format.h>

#include "common/log.hpp"
#include "course/blobs.hpp"
#include "course/ledger.hpp"
#include "course/reductions.hpp"

namespace uir::server {
namespace {

Job job_for(Sql& sql, const JobEntry& entry) {
  const Assignment assignment = assignment_named(sql, entry.assignment);
  return {.id = entry.id,
          .lease = entry.lease,
          .archive = find_submission(sql, entry.submission).value().archive,
          .suite = assignment.suite,
          .limits = assignment.terms.limits,
          .reduce = entry.test.value_or(0)};
}

/// The job's row, if it is still to be done. An id alone could be that of a job in another
/// database, such as the one that a backup replaced.
std::optional<JobEntry> entry_for(Sql& sql, const Job& job) {
  auto entry = find_job(sql, job.id);
  if (!entry) return {};
  const Job ours = job_for(sql, *entry);
  const bool same =
      ours.archive == job.archive && ours.suite == job.suite && ours.reduce == job.reduce;
  return same ? entry : std::nullopt;
}

/// Why a result decides nothing, or nothing if it does.
std::string trouble_with(const JobEntry& entry, const std::vector<TestEntry>& tests,
                         const JobResult& result) {
  if (!result.error.empty() || entry.test) return result.error;
  for (const TestEntry& test : tests) {
    if (is_undecided({test}, result.outcomes)) {
      return test.name + ": " + result.tests.at(test.id - 1).value("message", "");
    }
  }
  return "";
}

void settle(Sql& sql, const JobEntry& entry, JobResult result) {
  if (entry.test) {
    record_reduction(sql, entry, result);
  } else {
    result.outcomes.resize(tests_of(sql, entry.assignment).size(), kUndecided);
    record_grading(sql, entry, result);
  }
  execute(sql, "DELETE FROM jobs WHERE id = ?", entry.id);
}

/// Ends the lease, and keeps the job from workers until `until`.
void take_back(Sql& sql, const JobEntry& entry, int tries, Instant until) {
  execute(sql, R"(UPDATE jobs SET lease = lease + 1, held_until = ?, started = FALSE, tries = ?,
                  done = 0 WHERE id = ?)",
          until, tries, entry.id);
}

Json log_fields(const JobEntry& entry) {
  return {{"job", entry.id},
          {"kind", entry.kind()},
          {"submission", entry.submission},
          {"tries", entry.tries}};
}

}  // namespace

std::optional<Job> Queue::lease() {
  return database_.write([&](Sql& sql) -> std::optional<Job> {
    while (auto entry = next_job(sql)) {
      if (entry->running) log(Level::Warning, "worker_lost", log_fields(*entry));
      if (entry->tries >= kMaxTries) {
        settle(sql, *entry, {.error = fmt::format("its worker was lost, on try {}", kMaxTries)});
        continue;
      }
      take_back(sql, *entry, entry->tries, now() + lease_milliseconds_);
      Job job = job_for(sql, *entry);
      ++job.lease;
      job.lease_milliseconds = lease_milliseconds_;
      return job;
    }
    return {};
  });
}

bool Queue::renew(const Job& job) {
  return database_.write([&](Sql& sql) {
    return execute(sql, "UPDATE jobs SET held_until = ? WHERE id = ? AND lease = ?",
                   now() + lease_milliseconds_, job.id, job.lease) > 0;
  });
}

void Queue::wake() {
  const std::lock_guard lock(mutex_);
  ++wakings_;
  woken_.notify_all();
}

std::optional<Job> Queue::take(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const uint64_t seen = wakings_;
  lock.unlock();
  if (auto job = lease()) {
    report(*job, 0);
    return job;
  }
  lock.lock();
  const std::chrono::milliseconds pause(std::min(kSecond, lease_milliseconds_ / 10));
  woken_.wait_for(lock, stop, pause, [&] { return wakings_ != seen; });
  return {};
}

std::string Queue::blob(const std::string& hash) {
  return database_.read([&](Sql& sql) { return load_blob(sql, hash); });
}

void Queue::report(const Job& job, int done) {
  database_.write([&](Sql& sql) {
    execute(sql, R"(UPDATE jobs SET held_until = ?, tries = tries + (NOT started), started = TRUE,
                    done = ? WHERE id = ? AND lease = ?)",
            now() + lease_milliseconds_, done, job.id, job.lease);
  });
}

void Queue::finish(const Job& job, const JobResult& result) {
  database_.write([&](Sql& sql) {
    auto entry = entry_for(sql, job);
    if (!entry) return;
    if (!entry->running) ++entry->tries;  // Word of its start was lost.
    const std::string trouble = trouble_with(*entry, tests_of(sql, entry->assignment), result);
    Json fields = log_fields(*entry);
    if (trouble.empty()) {
      settle(sql, *entry, result);
      fields["milliseconds"] = now() - entry->since;
      log(Level::Info, "job_done", fields);
      return;
    }
    fields["error"] = trouble;
    log(Level::Error, "job_failed", fields);
    if (entry->lease != job.lease) return;  // Another worker has it now, and may do better.
    if (entry->tries < kMaxTries) {
      take_back(sql, *entry, entry->tries, now() + entry->tries * lease_milliseconds_ / 10);
    } else {
      settle(sql, *entry, result);
    }
  });
}

void Queue::give_back(const Job& job) {
  database_.write([&](Sql& sql) {
    const auto entry = entry_for(sql, job);
    if (!entry || entry->lease != job.lease) return;
    take_back(sql, *entry, entry->tries - (entry->running ? 1 : 0), 0);
  });
}

}  // namespace uir::server
