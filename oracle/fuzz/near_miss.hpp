#pragma once

#include <optional>

#include "fuzz/dice.hpp"
#include "fuzz/standing.hpp"

namespace uir::fuzz {

/// The program after one small slip that breaks exactly one rule, if such a slip turns up. Many
/// slips are tried, and one is chosen by its rule, so that rules which are hard to break get their
/// share. `like` gives the dialect and the week.
std::optional<Listing> near_miss(const Listing& valid, const Test& like, TestKind kind, Dice& dice);

}  // namespace uir::fuzz
