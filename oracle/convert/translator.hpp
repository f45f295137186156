#pragma once

#include "program/program.hpp"
#include "syntax/statement.hpp"

namespace uir {

/// The program's listing in the other dialect. Which offsets need a clamp depends on what the other
/// prover makes of the translation, so there are two passes: without `trial`, every offset is
/// multiplied by 0, and `trial` is then that listing elaborated.
Listing translate_statements(const Program& program, const Listing& listing, Dialect to,
                             const Module* trial);

}  // namespace uir
