#pragma once

#include <span>
#include <string>

#include "shape/expression.hpp"

/// The canonical wire form. Each function throws Decline for the first fault from the left.
namespace uir::shape {

using Bytes = std::vector<uint8_t>;
using Blob = std::span<const uint8_t>;

/// Never simplifies or reorders, so decoding gives back an equal expression.
Bytes encode(const Expression& expression);

Dim decode_dim(Blob blob);
ShapeExpr decode_shape(Blob blob);

/// Decodes at the level to which the first tag belongs.
Expression decode(Blob blob);

/// "02 00 FF".
std::string to_hex(Blob blob);

/// Digits of either case, with any white space between bytes.
Bytes from_hex(std::string_view text);

}  // namespace uir::shape
