#include "suite/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/text.hpp"
#include "grade/timed.hpp"
#include "suite/parallel.hpp"

namespace uir {

size_t Grading::count(Verdict verdict) const {
  const bool ungraded = verdict == Verdict::Error && !error.empty();
  return std::ranges::count(tests, verdict, &TestResult::verdict) + (ungraded ? 1 : 0);
}

size_t Grading::counting() const { return count(Verdict::Pass) + count(Verdict::Fail) + not_run; }

double Grading::score() const {
  const auto earned = static_cast<double>(std::ranges::count_if(tests, &TestResult::earns));
  return earned == 0 ? 0 : earned / static_cast<double>(counting());
}

Verdict Grading::verdict() const {
  if (count(Verdict::Fail) > 0) return Verdict::Fail;
  return count(Verdict::Error) > 0 ? Verdict::Error : Verdict::Pass;
}

std::string Grading::summary() const {
  if (!error.empty()) return error;
  std::string text =
      fmt::format("{} passed, {} failed", count(Verdict::Pass), count(Verdict::Fail));
  if (const size_t errors = count(Verdict::Error)) text += ", " + counted(errors, "error");
  if (not_run > 0) text += fmt::format(", {} not run", not_run);
  return text;
}

Grading grade_tests(std::span<const Test> tests, const Compiler& compiler,
                    const GradeOptions& options) {
  const Stopwatch stopwatch;
  std::vector<size_t> together;
  std::vector<size_t> alone;
  for (size_t k = 0; k < tests.size(); ++k)
    (tests[k].header().speed ? alone : together).push_back(k);

  std::vector<std::optional<TestResult>> results(tests.size());
  std::mutex mutex;
  bool stopped = false;
  const auto judge_all = [&](const std::vector<size_t>& which, unsigned jobs) {
    for_each_in_parallel(stopped ? 0 : which.size(), jobs, [&](size_t k) {
      const TestResult& result =
          results[which[k]].emplace(judge(tests[which[k]], compiler, options.judging));
      const std::lock_guard lock(mutex);
      if (options.on_result) options.on_result(result);
      stopped = stopped || (options.fail_fast && result.verdict == Verdict::Fail);
      return !stopped;
    });
  };
  judge_all(together, options.jobs);
  judge_all(alone, 1);

  Grading grading{.policy = options.judging.policy};
  if (!tests.empty()) grading.dialect = tests.front().dialect;
  for (std::optional<TestResult>& result : results) {
    if (result) grading.tests.push_back(std::move(*result));
  }
  grading.not_run = tests.size() - grading.tests.size();
  grading.notices = withhold_constant_answers(tests, grading.tests, compiler, options.judging);
  grading.seconds = stopwatch.seconds();
  return grading;
}

}  // namespace uir
