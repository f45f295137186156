#pragma once

#include "stencil/context.hpp"

/// The builtins that make and fold lists. A list of neighbors may lack some items at run time, and
/// a fold goes from the left over those that are present.
namespace uir::stencil {

Value one_neighbor(Context& context, const Arguments& arguments);
Value all_neighbors(Context& context, const Arguments& arguments);

Value list_range(Context& context, const Arguments& arguments);
Value list_zip(Context& context, const Arguments& arguments);
Value list_length(Context& context, const Arguments& arguments);
Value list_sum(Context& context, const Arguments& arguments);
Value list_reduce(Context& context, const Arguments& arguments);
Value list_minimum(Context& context, const Arguments& arguments);
Value list_maximum(Context& context, const Arguments& arguments);

}  // namespace uir::stencil
