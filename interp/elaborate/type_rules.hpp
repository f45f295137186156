#pragma once

#include "elaborate/arguments.hpp"

/// One function for each op as it is written. Each checks its statement and builds its nodes, or
/// throws a Diagnostic. vocabulary.cpp gives them their spellings and attributes.
namespace uir::type_rules {

// elementwise.cpp
NodeId add(Arguments& args);
NodeId mul(Arguments& args);
NodeId max(Arguments& args);
NodeId cmplt(Arguments& args);
NodeId exclusive_or(Arguments& args);
NodeId shl(Arguments& args);
NodeId div(Arguments& args);
NodeId mod(Arguments& args);
NodeId where(Arguments& args);
NodeId cast(Arguments& args);
NodeId bitcast(Arguments& args);
NodeId detach(Arguments& args);
NodeId of_one_f32(Arguments& args, Op op);
NodeId neg(Arguments& args);
NodeId sub(Arguments& args);
NodeId fdiv(Arguments& args);
NodeId relu(Arguments& args);
NodeId exp(Arguments& args);
NodeId log(Arguments& args);
NodeId floor(Arguments& args);
NodeId cmpeq(Arguments& args);

// functions.cpp
NodeId constant(Arguments& args);
NodeId param(Arguments& args);
NodeId call(Arguments& args);
NodeId assertion(Arguments& args);

// movement.cpp
NodeId stack(Arguments& args);
NodeId index(Arguments& args);
NodeId reshape(Arguments& args);
NodeId permute(Arguments& args);
NodeId pad(Arguments& args);
NodeId shrink(Arguments& args);
NodeId expand(Arguments& args);
NodeId reduce(Arguments& args);
NodeId stage(Arguments& args);
NodeId matmul(Arguments& args);

// storage.cpp
NodeId buffer(Arguments& args);
NodeId alloc(Arguments& args);

// effects.cpp
NodeId load(Arguments& args);
NodeId store(Arguments& args);
NodeId after(Arguments& args);
NodeId range(Arguments& args);
NodeId end(Arguments& args);

// tiles.cpp
NodeId mma(Arguments& args);

// gradient.cpp
NodeId gradient(Arguments& args);

// Checks that several rules share.

/// The two operands have one dtype and shape.
void require_same_type(Arguments& args, size_t first, size_t second);
/// No two of the node's params share a slot.
void require_distinct_slots(Arguments& args, NodeId node);
/// The `slot=` or the operand that gives a slot.
uint32_t checked_slot(int64_t slot);
/// The operand's interval lies in 0..`extent - size`. Otherwise the error shows its derivation.
void require_in_range(Arguments& args, Rule rule, size_t position, int64_t size, int64_t extent);

}  // namespace uir::type_rules
