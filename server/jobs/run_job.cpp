#include "jobs/run_job.hpp"

#include "base/folders.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "fuzz/reduce.hpp"
#include "jobs/machine_lock.hpp"
#include "suite/cache.hpp"
#include "suite/grading.hpp"

namespace uir::server {
namespace {

/// A compiler that hangs on everything would hold a worker for hours. After so many timeouts, its
/// remaining tests get a share of their time, which is still ample for one that does not hang.
constexpr int kTimeoutsInFull = 20;
constexpr double kShareOfTime = 0.1;
constexpr double kReductionSeconds = 60;

bool timed_out(const sandbox::Outcome& outcome) {
  using sandbox::Ending;
  return outcome.ending == Ending::CpuTime || outcome.ending == Ending::Asleep ||
         outcome.ending == Ending::WallTime;
}

/// Most of a resubmission's C is as it was. The cache never takes the last of the disk.
const VerdictCache* verdict_cache() {
  constexpr uintmax_t kDiskToSpare = uintmax_t{4} << 30;
  static const VerdictCache cache(cache_folder() / "verdicts");
  return std::filesystem::space(cache_folder()).available > kDiskToSpare ? &cache : nullptr;
}

char outcome_of(const TestResult& result) {
  if (result.verdict == Verdict::Error) return kUndecided;
  return result.earns() ? kPassed : kFailed;
}

void grade_submission(const FrozenSuite& suite, const SubmittedCompiler& submitted,
                      const JudgeOptions& options, std::atomic<int>& done, JobResult& result) {
  int timeouts = 0;
  const Compiler compiler = [&](Invocation invocation) {
    if (timeouts >= kTimeoutsInFull) invocation.budget.cpu_seconds *= kShareOfTime;
    sandbox::Outcome outcome = submitted.call(invocation);
    timeouts += timed_out(outcome) ? 1 : 0;
    return outcome;
  };
  std::vector<TestResult> judged;
  for (const Test& test : suite.tests) {
    const MachineLock lock(test.header().speed ? MachineLock::Use::Timing : MachineLock::Use::Job);
    judged.push_back(judge(test, compiler, options));
    ++done;
  }
  const MachineLock lock(MachineLock::Use::Job);
  // Its notices are left out, as they could quote what the compiler said on a hidden test.
  withhold_constant_answers(suite.tests, judged, compiler, options);
  for (const TestResult& test : judged) {
    result.outcomes += outcome_of(test);
    result.tests.emplace_back(test);
  }
}

void reduce_test(const Test& test, const SubmittedCompiler& submitted, const JudgeOptions& options,
                 JobResult& result) {
  if (test.header().speed) {
    // It would need the machine to itself for the whole search.
    result.message = "a timed test is not reduced here; use `uir-oracle reduce`";
    return;
  }
  const MachineLock lock(MachineLock::Use::Job);
  const Compiler compiler = [&](const Invocation& call) { return submitted.call(call); };
  const fuzz::Reduced reduced =
      fuzz::reduce(test, compiler, {.judging = options, .seconds = kReductionSeconds});
  if (reduced.interrupted) throw sandbox::Interrupted();
  if (reduced.status == fuzz::Reduced::Status::Undecided) throw Undecided("{}", reduced.message);
  if (reduced.status == fuzz::Reduced::Status::Fails)
    result.reduced = decode_text(reduced.test.text);
  result.message = reduced.message;
}

}  // namespace

JobResult run_job(const Job& job, const BlobSource& blobs, const Host& host,
                  std::atomic<int>& done) {
  const auto suite = frozen_suite(job.suite, blobs);
  const SubmittedCompiler submitted(blobs(job.archive), job.limits, host);
  JobResult result{.built = submitted.built(),
                   .build_log = submitted.build_log(),
                   .oracle_version = std::string(version())};
  // One thread each, as the other processors have workers of their own.
  const JudgeOptions options{
      .policy = {.rules = suite->rules, .threads = 1, .no_sandbox = host.no_sandbox},
      .cache = verdict_cache()};
  if (!result.built) {
    result.message = "the build failed, so no test ran";
    result.outcomes.assign(suite->tests.size(), kFailed);
  } else if (job.reduce != 0) {
    reduce_test(suite->tests.at(job.reduce - 1), submitted, options, result);
  } else {
    grade_submission(*suite, submitted, options, done, result);
  }
  return result;
}

}  // namespace uir::server
