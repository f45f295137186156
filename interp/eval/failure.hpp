#pragma once

#include "eval/machine.hpp"

namespace uir::eval {

/// What went wrong, where, with which values, and what to do about it.
Diagnostic explain_failure(const Program& program, const Trap& trap);

}  // namespace uir::eval
