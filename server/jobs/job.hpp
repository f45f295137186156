#pragma once

#include <string>
#include <vector>

#include "common/json.hpp"

/// What passes between the queue and a worker. With the two blobs that it names, a job is all that
/// a worker needs to know.
namespace uir::server {

/// What a submitted compiler and its build may use. A test's own header gives its time.
struct JobLimits {
  int build_seconds = 300;  ///< Of CPU time.
  int memory_mb = 2048;
  int processes = 256;  ///< With their threads.
  int disk_mb = 512;    ///< For each place that it can write.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobLimits, build_seconds, memory_mb, processes, disk_mb)

struct Job {
  int64_t id = 0;
  int64_t lease = 0;               ///< Counts up whenever the job is handed out or taken back.
  int64_t lease_milliseconds = 0;  ///< How long the queue waits to hear from the worker.
  std::string archive;
  std::string suite;
  JobLimits limits;
  int reduce = 0;  ///< The test to reduce, from 1, or 0 to grade.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, id, lease, lease_milliseconds, archive, suite, limits,
                                   reduce)

inline constexpr char kPassed = 'p';
inline constexpr char kFailed = 'f';
inline constexpr char kUndecided = 'e';

struct JobResult {
  /// A failure of ours that left no result. It may quote a hidden test.
  std::string error;
  std::string message;  ///< For the student.
  bool built = false;
  std::string build_log;
  std::string outcomes;     ///< One of the three letters above for each test.
  std::vector<Json> tests;  ///< A TestResult for each, unless the build failed.
  std::string reduced;      ///< A program.
  std::string oracle_version;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobResult, error, message, built, build_log, outcomes, tests,
                                   reduced, oracle_version)

}  // namespace uir::server
