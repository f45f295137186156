#pragma once

#include <string>

#include "kernel/kernel.hpp"

/// Each emitter throws Undecided, naming the op, for a kernel that does not verify or that holds a
/// kind which its language cannot express.
namespace uir {

/// One C11 translation unit that defines `void kernel(...)`.
std::string emit_c(const kernel::Kernel& kernel);

/// CUDA with a host `void kernel(...)`, which launches each Global loop. A kernel that has no
/// such loop but has work of its own becomes one `__global__` function.
std::string emit_cuda(const kernel::Kernel& kernel);

}  // namespace uir
