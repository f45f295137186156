#pragma once

#include "stencil/context.hpp"

/// Dimensions, domains and connectivities (declarations.cpp), and fields (fields.cpp).
namespace uir::stencil {

// Builtins. Those that take dimensions in brackets get them as their first arguments.
Value make_dimension(Context& context, const Arguments& arguments);
Value make_index_range(Context& context, const Arguments& arguments);
Value make_domain(Context& context, const Arguments& arguments);
Value make_index(Context& context, const Arguments& arguments);
Value make_position(Context& context, const Arguments& arguments);
Value connectivity_base(Context& context, const Arguments& arguments);
Value make_field(Context& context, const Arguments& arguments);
Value make_random(Context& context, const Arguments& arguments);

bool takes_dimensions(Builtin builtin);

Domain product(Context& context, Domain left, const Domain& right);

/// `class name(base): members`
Value declare_connectivity(Context& context, std::string_view name, const Value& base,
                           const Scope& members);

/// A buffer in the next slot. `elements` are constants that fit `dtype`, or none for zeros.
Field* declare_field(Context& context, Domain domain, DType dtype, Nodes elements);

/// Gives their first name to a field, or to those of a tuple.
void name_fields(Context& context, const Value& value, const std::string& name);

/// Writes an assert that the field, as it is now, holds `values`: an image or another field.
void assert_contents(Context& context, const Field& field, const Value& values);

}  // namespace uir::stencil
