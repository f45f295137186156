#pragma once

#include <cstdint>

#include "cc/finding.hpp"

namespace uir::cc {

/// The `execute` finding for a trap. Its kind is the number that clang gives to UBSan's handler, or
/// abi::kExplicitTrap.
Finding trap_fault(uint64_t kind, uint32_t line);

}  // namespace uir::cc
