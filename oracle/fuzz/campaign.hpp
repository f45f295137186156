#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/coverage.hpp"
#include "fuzz/generate.hpp"
#include "fuzz/reduce.hpp"

namespace uir::fuzz {

/// One way in which a compiler fails, with the smallest program that shows it.
struct Finding {
  Reduced reduced;
  size_t programs = 1;  ///< How many failed like this.
  double seconds = 0;   ///< From the start until the first of them did.
  std::filesystem::path file;
};

struct Tally {
  std::vector<Finding> findings;  ///< In the order found.
  Coverage coverage;
  size_t failed = 0;
  size_t undecided = 0;
  std::string why_undecided;  ///< For the first.
  double seconds = 0;
  bool interrupted = false;
};

struct Campaign {
  Syllabus syllabus;
  uint64_t seed = 0;
  /// No program is started after either. A reduction that is under way is finished.
  std::optional<double> seconds;
  std::optional<uint64_t> count;
  bool fail_fast = false;  ///< Stop at the first finding.
  unsigned jobs = 0;       ///< 0 means one for each processor.
  ReduceOptions reducing{.seconds = 60};
  /// Unless empty, a suite to which each finding is added at once.
  std::filesystem::path out;
  /// Called after each program and each reduction, for one at a time.
  std::function<void(const Tally&)> on_progress;

  /// An interruption only ends it. Throws Undecided if the compiler cannot be started, or a finding
  /// cannot be saved.
  Tally run(const Compiler& compiler) const;
};

}  // namespace uir::fuzz
