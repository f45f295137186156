#pragma once

#include <optional>

#include "base/limits.hpp"
#include "suite/test.hpp"

namespace uir {

/// The test in the other dialect, if it can be said there and still tests the same thing.
std::optional<Test> derive(const Test& test, Dialect to, const Limits& limits);

}  // namespace uir
