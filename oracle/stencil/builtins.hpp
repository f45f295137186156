#pragma once

#include <span>
#include <string_view>

#include "stencil/value.hpp"

namespace uir::stencil {

struct NamedBuiltin {
  std::string_view name;
  Builtin builtin;
};

std::span<const NamedBuiltin> builtins();

/// Null if there is none of that name.
Builtin find_builtin(std::string_view name);

/// The dtype that `float`, `int` or `bool` stands for.
DType dtype_named_by(Context& context, const Value& value);

}  // namespace uir::stencil
