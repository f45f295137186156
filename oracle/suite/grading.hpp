#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "suite/judge.hpp"

namespace uir {

/// How a compiler did on a suite.
struct Grading {
  std::string compiler;
  Dialect dialect = Dialect::Draft;
  Policy policy;
  std::vector<TestResult> tests;  ///< In the suite's order.
  size_t not_run = 0;             ///< Tests that were selected and have no result.
  std::string error;              ///< Why nothing could be graded. It counts as one error.
  std::vector<std::string> notices;
  double seconds = 0;

  size_t count(Verdict verdict) const;
  /// How many tests count toward the score: all but the errors.
  size_t counting() const;
  /// From 0 to 1: the share of those that earn their point.
  double score() const;
  Verdict verdict() const;
  /// `598 passed, 2 failed`
  std::string summary() const;
};

struct GradeOptions {
  JudgeOptions judging;
  unsigned jobs = 0;  ///< 0 means one for each processor.
  bool fail_fast = false;
  /// Called as each test ends, for one at a time.
  std::function<void(const TestResult&)> on_result;
};

/// Judges the tests side by side, then the timed ones alone, then withholds constant answers.
Grading grade_tests(std::span<const Test> tests, const Compiler& compiler,
                    const GradeOptions& options = {});

/// Under strict rules, marks the passes of each subcommand to which the compiler gives a single
/// answer, right or wrong. A few more programs are tried first, to acquit a compiler that only
/// happened to. `results` are for those of `tests` that were run. Gives a notice for each such
/// subcommand.
std::vector<std::string> withhold_constant_answers(std::span<const Test> tests,
                                                   std::span<TestResult> results,
                                                   const Compiler& compiler,
                                                   const JudgeOptions& options);

/// For a grading that may be cut short: the same, but with no acquittal, and also where no test has
/// yet shown the one answer to be wrong.
void withhold_suspect_answers(std::span<TestResult> results, Rules rules);

}  // namespace uir
