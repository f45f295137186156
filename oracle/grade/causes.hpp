#pragma once

#include <optional>
#include <string>

#include "grade/trial.hpp"

namespace uir {

struct Cause {
  std::string code;
  std::string text;
};

/// Why a kernel's buffers are wrong, if that can be shown: from their bits, by calling the kernel
/// again, or because the program gives exactly those bits once it is rewritten with a known slip.
std::optional<Cause> likely_cause(const Contender& contender, const Trial& trial);

}  // namespace uir
