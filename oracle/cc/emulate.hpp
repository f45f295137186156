#pragma once

#include <span>
#include <string_view>

#include "cc/build.hpp"

namespace uir::cc {

/// Runs CUDA in the emulator, once for each order of threads. Results that differ are a fault.
Run emulate(std::string_view object, std::span<const Buffer> buffers, const Options& options);

}  // namespace uir::cc
