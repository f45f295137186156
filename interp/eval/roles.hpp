#pragma once

#include "eval/routine.hpp"

namespace uir::eval {

/// Sets the role of everything in the loop, for running it as Lanes or as a Scan.
void assign_roles(Routine& routine, Id loop, Mode mode);

/// Marks the vector ops in batched loops whose result only the next op needs, and puts each just
/// before that op, so that the result can stay in a machine register.
void link_chains(Routine& routine);

}  // namespace uir::eval
