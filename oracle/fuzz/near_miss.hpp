#pragma once

#include <optional>

#include "fuzz/dice.hpp"
#include "fuzz/standing.hpp"

namespace uir::fuzz {

/// The program after one small slip that breaks exactly one rule, if such a slip turns up. Many
/// slips are tried, and each rule that one of them breaks is as likely as any other, so that rules
/// which are hard to break get their share. `like` gives the dialect and the week.
std::optional<Listing> near_miss(const Listing& valid, const Test& like, TestKind kind, Dice& dice);

}  // namespace uir::fuzz
