#pragma once

#include "grade/trial.hpp"

namespace uir {

struct InputsResult {
  Check row;
  /// The row of `bounds`, `uninitialized` or `recursion`, if it was that rule which broke.
  std::optional<Check> broken_rule;
};

/// The `inputs` check, for a kernel that did everything right in the trial on its `own` data.
InputsResult check_inputs(const Contender& contender, const Trial& own);

}  // namespace uir
