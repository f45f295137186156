#pragma once

#include <optional>
#include <string>

#include "elaborate/module.hpp"
#include "schedule/access.hpp"

namespace uir {

/// The digit rule: an offset must read as a number in mixed radix from which the loop's counter can
/// be recovered, so that no two iterations meet. Gives the reason if this access does not.
std::optional<std::string> digit_rule_fault(const Module& module, const Schedule& schedule,
                                            const Access& access, LoopId loop);

/// Whether two accesses have the same terms, element count and tile stride.
bool same_layout(const Graph& graph, const Access& a, const Access& b);

}  // namespace uir
