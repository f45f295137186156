#pragma once

#include <span>

#include "stencil/context.hpp"

/// Moving views (shifts.cpp) and reading them (reads.cpp).
namespace uir::stencil {

/// The value with each field in it made a view at `position`.
Value view_at(Context& context, const Value& value, const Position& position);

/// `view(I + 1, K[3], V2E(0))`, on a view or a tuple of views. A connectivity without a number
/// gives the list of all neighbors.
Value shift_view(Context& context, const Value& view, std::span<const Value> moves);

/// Moves a view so that it stands at `index`. The arguments of a lifted operator keep their
/// distance from it.
Value place(Context& context, const Value& value, const Index& index);

/// Looks in the connectivity's table.
Index neighbor(Context& context, const Index& of, const Dimension& connectivity, NodeId number);

/// Whether no skip value lies on the way to a view or an index.
NodeId can_deref(Context& context, const Value& value);

/// The value with each view in it replaced by what it sees. A read that can leave its field's
/// domain, or follow a skip value, under the conditions that hold is a diagnostic.
Value read(Context& context, const Value& value);

/// Reads each side only where it is chosen.
Value read_either(Context& context, NodeId condition, const Value& then, const Value& otherwise);

/// The memory of one element. The position has the field's dimensions and is clamped to its domain.
NodeId element(Code& code, const Field& field, const Position& position);
NodeId load(Code& code, const Field& field, const Position& position);
NodeId store(Code& code, const Field& field, const Position& position, NodeId value);

/// `subscript` as an index into `size` items, counting from the end if it is negative.
size_t item_number(Context& context, const Value& subscript, size_t size);

}  // namespace uir::stencil
