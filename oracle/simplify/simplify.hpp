#pragma once

#include <string>

#include "program/program.hpp"

namespace uir {

/// A program of the same dialect whose `%out` has the same bits wherever the original's has no
/// run-time error, in as few ops as we can find. Throws InvalidProgram if there is no value `%out`.
std::string simplify(const Program& program);

}  // namespace uir
