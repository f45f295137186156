#pragma once

#include <string>

#include "kernel/kernel.hpp"

namespace uir::kernel {

/// A listing for people: one op a line, with literals in place. The kernel must verify.
std::string to_text(const Kernel& kernel);

}  // namespace uir::kernel
