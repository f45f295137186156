#pragma once

#include <chrono>

#include "report/report.hpp"

namespace uir {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Gives the result of `work`, and adds its time to a stage of the report even if it throws.
template <class Work>
auto timed(Report& report, const char* stage, Work work) {
  struct Timer : Stopwatch {
    double& total;
    ~Timer() { total += seconds() * 1000; }
  } const timer{{}, report.milliseconds[stage]};
  return work();
}

}  // namespace uir
