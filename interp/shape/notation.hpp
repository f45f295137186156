#pragma once

#include <span>
#include <string>

#include "shape/expression.hpp"

/// The text form, such as `div(extent(0,last),const(2))`.
namespace uir::shape {

/// An operand is written as its position, or as its name among `roles`. Throws Decline.
Expression parse(std::string_view text, std::span<const std::string> roles = {});

/// Without spaces or roles. parse() reads it back.
std::string to_text(const Expression& expression);

}  // namespace uir::shape
