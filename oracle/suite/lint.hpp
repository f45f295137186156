#pragma once

#include <span>
#include <string>
#include <vector>

#include "suite/judge.hpp"

namespace uir {

struct Remark {
  enum class Weight : uint8_t {
    Fault,    ///< The header and the oracle disagree.
    Doubt,    ///< The test may ask for more, or less, than was meant.
    Unknown,  ///< We could not tell.
  };

  Weight weight = Weight::Fault;
  std::string message;
  std::string detail;  ///< The oracle's own diagnostic.
};

/// Holds a test's header against the oracle. It starts no process.
std::vector<Remark> lint(const Test& test, const JudgeOptions& options = {});

/// A doubt for each week whose run tests all expect the same, as a constant answer passes those.
std::vector<Remark> lint_weeks(std::span<const Test> tests);

}  // namespace uir
