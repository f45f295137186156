#pragma once

#include "stencil/context.hpp"

/// Python's operators, on i32, f32 and bool. Views among the operands are read.
namespace uir::stencil {

NodeId number_of(Context& context, const Value& value);
NodeId integer_of(Context& context, const Value& value);
/// Whether a number is other than zero.
NodeId truth_of(Context& context, const Value& value);
/// An integer that is known at compile time; `what` names it for the diagnostic.
int32_t constant_of(Context& context, const Value& value, std::string_view what);
/// The same for a bool.
bool flag_of(Context& context, const Value& value, std::string_view what);

/// bool, then int, then float: the later of the two.
DType wider(DType a, DType b);

/// Two operands as numbers of one dtype, no narrower than `least`.
std::pair<NodeId, NodeId> promote(Context& context, const Value& a, const Value& b,
                                  DType least = DType::I32);

/// `int(x)`, `float(x)` or `bool(x)`. It cannot fail in a branch that is not taken.
NodeId convert(Context& context, NodeId x, DType dtype);

Value negative(Context& context, const Value& operand);
Value binary(Context& context, std::string_view mark, const Value& left, const Value& right);
NodeId compare(Context& context, std::string_view mark, const Value& left, const Value& right);

/// `then` where the condition holds, and `otherwise` elsewhere. Two views give a view.
Value choose(Context& context, NodeId condition, const Value& then, const Value& otherwise);

}  // namespace uir::stencil
