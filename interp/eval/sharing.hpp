#pragma once

#include <vector>

#include "schedule/schedule.hpp"

namespace uir::eval {

/// Whether one run of these nodes provably computes, for each root among them, what a run of that
/// root alone would. It does if each statement depends on every earlier write to the storage that
/// it touches, so that it sees the same contents with or without the others.
bool can_run_together(const Graph& graph, const Schedule& schedule,
                      const std::vector<bool>& executed);

}  // namespace uir::eval
