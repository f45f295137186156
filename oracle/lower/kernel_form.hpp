#pragma once

#include <optional>

#include "syntax/diagnostic.hpp"

namespace uir {

struct Program;

/// Why `render-cuda` refuses the program, if it does: the first thing that the outputs reach which
/// would have to run on the host, or to live outside one kernel's shared memory.
std::optional<Diagnostic> outside_kernel_form(const Program& program);

}  // namespace uir
