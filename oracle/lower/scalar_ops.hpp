#pragma once

#include <span>
#include <vector>

#include "ir/op.hpp"
#include "ir/types.hpp"
#include "lower/builder.hpp"

namespace uir::lowering {

Type type_of(DType dtype);

/// One element of an elementwise op. A math op becomes a call, and joins `functions` on first use.
Id lower_scalar(Builder& builder, std::vector<kernel::Function>& functions, Op op, DType result,
                std::span<const Id> operands);

/// The value that a reduce may start from, since folding it with any first element gives that
/// element exactly. For an f32 sum that is -0.0.
Id fold_identity(Builder& builder, Op fold, DType dtype);

}  // namespace uir::lowering
