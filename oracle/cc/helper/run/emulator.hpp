#pragma once

#include <cstddef>
#include <span>

#include "cc/helper/run/symbols.hpp"
#include "cc/protocol.hpp"

/// CUDA's threads, for compile/emulator_prelude.cuh. Each runs alone until it reaches a barrier or
/// returns, and a warp runs on until it needs the rest of its block. That is as far apart as a GPU
/// may let threads drift, and it is the same on every run.
namespace uir::cc {

Symbols emulator_symbols();

void start_emulator(const RunRequest& request, std::span<std::byte> shared_memory);

}  // namespace uir::cc
