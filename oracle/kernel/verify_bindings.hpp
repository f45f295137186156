#pragma once

#include "kernel/verify.hpp"

namespace uir::kernel {

/// The part of verify() that concerns the workgroup size and the bindings.
void verify_bindings(const Kernel& kernel, Verification& result);

}  // namespace uir::kernel
