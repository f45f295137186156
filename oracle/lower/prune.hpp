#pragma once

#include "kernel/kernel.hpp"

namespace uir::lowering {

/// Drops what folding has left unused: values, literals, empty loops and the kernel's own arrays.
/// Then numbers the results in order. On entry the body and each function count ids from 0.
void prune(kernel::Kernel& kernel);

}  // namespace uir::lowering
