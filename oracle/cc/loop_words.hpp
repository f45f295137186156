#pragma once

#include <optional>
#include <string_view>

#include "cc/finding.hpp"

namespace uir::cc {

/// The course's `loops` rule, which goes by words and knows nothing of the preprocessor.
std::optional<Finding> find_loop_word(std::string_view source, bool allows_for);

}  // namespace uir::cc
