#pragma once

#include <optional>
#include <span>

#include "shape/expression.hpp"

/// The shape rules of ops whose result is like none of their operands. They copy kSymbolic through.
namespace uir::shape {

/// Drops the listed axes, or makes them 1. Repeated axes and axes out of range are ignored.
Extents reduce_shape(const Extents& input, std::span<const int64_t> axes, bool keepdim);

/// `data` with one axis replaced by all those of `index`. Throws Decline if there is no such axis.
Extents gather_shape(const Extents& data, const Extents& index, int64_t axis);

/// [batch..., M, K] by [batch..., K, N] gives [batch..., M, N]. Throws Decline unless the operands
/// have that form; a symbolic extent agrees with any.
Extents matmul_shape(const Extents& left, const Extents& right);

/// Whether a declared shape is the computed one. A gap contradicts nothing.
bool consistent(const Extents& declared, const std::optional<Extents>& computed);

}  // namespace uir::shape
