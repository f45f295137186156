#pragma once

#include <span>

#include "convert/composer.hpp"
#include "ir/graph.hpp"

namespace uir {

/// If the node's op would mean something else in the other dialect, or not be allowed there, adds
/// statements that do what it does and returns true. `operands` are its operands as written there.
bool emulate(const Graph& graph, NodeId node, std::span<const Term> operands, Composer& out);

/// Adds statements that bring an i32 scalar into 0..`most` in a way that either prover accepts.
Term clamp(Term offset, Interval known, int64_t most, Composer& out);

}  // namespace uir
