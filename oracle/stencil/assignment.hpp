#pragma once

#include "stencil/ast.hpp"

namespace uir::stencil {

/// Checks, in every function, called or not, that each name is assigned on every path to its uses,
/// and that a value is returned on all paths or on none. What conditions say is ignored. Throws
/// InvalidProgram with everything that it finds.
void check_assignment(const Source& source, const Block& file);

}  // namespace uir::stencil
