#pragma once

#include <optional>

#include "official/written_graph.hpp"

/// Week 1's smaller language and its budgets. A budget's check gives a diagnostic if it is passed;
/// the others throw InvalidProgram.
namespace uir::week_one {

std::optional<Diagnostic> check_bytes(size_t size);

/// Comes before the type rules, so it works from the statements. It leaves a bad name, op,
/// attribute or literal for elaboration to report.
std::optional<Diagnostic> check_graph_size(const Source& source, const Listing& listing);

void require_subset(const Module& module);

std::optional<Diagnostic> check_cost(const WrittenGraph& written, NodeId assertion);

}  // namespace uir::week_one
