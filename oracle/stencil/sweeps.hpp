#pragma once

#include "stencil/context.hpp"

/// The code that writes loops: applications (sweeps.cpp) and scans (scans.cpp).
namespace uir::stencil {

/// `op[domain](arguments..., out=fields)`, with the operator and the domain as its first arguments.
Value apply_operator(Context& context, const Arguments& arguments);

/// `scan(pass, forward, init)`, or a decorator if there is no pass yet.
Value make_scan(Context& context, const Arguments& arguments);
bool is_scan(const Value& function);

/// Reads a lifted scan, first writing the loop that fills its column unless that exists.
Value read_column(Context& context, const Value& view);

/// A new loop's counter, from 0.
NodeId open_loop(Code& code, const IndexRange& range);
/// Ends the loops, the last first, and makes the fields' next versions.
void close_loops(Code& code, std::vector<NodeId> stores, Nodes counters,
                 std::span<Field* const> fields);

/// Scratch memory.
Field* temporary(Context& context, std::string name, Domain domain, DType dtype);

}  // namespace uir::stencil
