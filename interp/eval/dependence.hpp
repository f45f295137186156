#pragma once

#include <optional>
#include <vector>

#include "eval/routine.hpp"

namespace uir::eval {

/// k, if the value is the loop's counter divided by a positive constant k. Otherwise 0.
int64_t quotient_by(const Routine& routine, Id loop, Id value);
/// The same for the counter modulo k.
int64_t remainder_by(const Routine& routine, Id loop, Id value);

/// The loads and stores in a loop, inner loops included, for each array that the loop writes.
std::vector<std::vector<Id>> accesses_to_written_arrays(const Routine& routine, Id loop);

/// Whether the loop's addresses prove that no iteration touches what another writes, and it has no
/// Carry. A loop's axis is never taken on trust.
bool is_independent(const Routine& routine, Id loop);

// For the accesses to one array in an innermost loop.

/// kNone if there are several.
Id only_store(const Routine& routine, const std::vector<Id>& accesses);

/// How many iterations after the store writes an element the load reads it, if that is fixed.
std::optional<int64_t> distance(const Routine& routine, Id loop, Id store, Id load);

/// Whether there is one store, and each load reads only elements that it has not yet written.
bool loads_miss_the_store(const Routine& routine, Id loop, const std::vector<Id>& accesses);

}  // namespace uir::eval
