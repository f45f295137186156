#pragma once

#include <vector>

#include "eval/routine.hpp"

namespace uir::eval {

/// The loads and stores in a loop, inner loops included, for each array that the loop writes.
std::vector<std::vector<Id>> accesses_to_written_arrays(const Routine& routine, Id loop);

/// Whether the loop's addresses prove that no iteration touches what another writes, and it has no
/// Carry. A loop's axis is never taken on trust.
bool is_independent(const Routine& routine, Id loop);

}  // namespace uir::eval
