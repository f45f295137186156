#pragma once

#include <string>

#include "base/limits.hpp"
#include "syntax/source.hpp"

/// The stencil front end: a Python-like file in, a .uir program out. docs/stencils.md is the
/// language.
///
///     text -> tokens -> syntax tree -> definite assignment -> run -> Graph -> text
///
/// The file is *run* at compile time. Numbers are nodes of a graph, folded where they are constant,
/// so applying an operator once, at a position made of loop counters, leaves the loop body behind.
namespace uir::stencil {

/// A valid program in the draft dialect. Throws InvalidProgram or LimitExceeded.
std::string compile(const Source& source, const Limits& limits = {});

}  // namespace uir::stencil
