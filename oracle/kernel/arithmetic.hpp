#pragma once

#include <optional>

#include "kernel/kernel.hpp"

/// The scalar ops of the kernel form, on the bits of values of types that they take.
namespace uir::kernel {

/// Every NaN becomes 0x7fc00000.
uint32_t bits_of(float value);

/// None for a signed division by zero, for INT_MIN by -1 in Div and Mod, and for a broken
/// `in_range` promise.
std::optional<uint32_t> apply(BinOp op, Type type, uint32_t a, uint32_t b, bool in_range = false);

uint32_t apply(UnOp op, Type type, uint32_t a);

/// None for a broken `in_range` promise.
std::optional<uint32_t> convert(Type from, Type to, uint32_t a, bool in_range = false);

/// The new contents of a cell that held `old`.
uint32_t apply(AtomicOp op, Type type, uint32_t old, uint32_t value, uint32_t expected);

BinOp bin_op_of(ReduceOp op);

}  // namespace uir::kernel
