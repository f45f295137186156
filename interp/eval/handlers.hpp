#pragma once

#include "eval/code.hpp"

/// What each kind of step does.
namespace uir::eval::handlers {

Handler stop();

// Scalars. Only arithmetic and loops change `last`. `from_last` takes the first operand from it.
Handler apply(Op op, DType from, DType to, bool from_last);
/// An f32 Mul, and without a jump the step after it, which adds to the product.
Handler multiply_then_add(bool from_last);
Handler copy();
Handler load(size_t terms);
Handler store(size_t terms);
Handler check();    ///< `out` is the instruction.
Handler observe();  ///< `out` is the instruction.

// Vectors.
Handler map();
Handler count_lanes();
/// `in_place`: nothing in the batch writes the array, so the register may point into it.
Handler load_lanes(const Address& address, bool in_place);
Handler store_lanes();
Handler check_lanes();  ///< `out` is the instruction.
Handler fold();         ///< `in[1]`, unless 0, is a register for the running totals.
Handler chain();
/// Sets a word of the registers, for the first lane of the carried part.
Handler start_carry();
Handler last_lane();

Handler loop(Mode mode, bool is_threaded);
Handler contract();

}  // namespace uir::eval::handlers
