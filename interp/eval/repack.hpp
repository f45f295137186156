#pragma once

#include "eval/routine.hpp"

/// A load that strides across the lanes of a loop, and reads the same elements again and again, is
/// faster from a transposed copy.
namespace uir::eval {

bool is_worth_repacking(const Routine& routine, Id load, Id lanes);

/// Makes the load read a new array, which a new loop nest fills. Gives that nest, which belongs in
/// the root's body before the load's own.
Id repack(Routine& routine, Id load, Id lanes);

}  // namespace uir::eval
