#pragma once

#include <span>
#include <vector>

#include "elaborate/module.hpp"
#include "schedule/access.hpp"

namespace uir {

/// Notes that show two iterations of the loop meeting at one element, one of them to write it. If a
/// short search finds none, a note that says so. The accesses are all to one storage.
std::vector<Note> explain_collision(const Module& module, const Schedule& schedule,
                                    std::span<const Access> accesses, LoopId loop);

}  // namespace uir
