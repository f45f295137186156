#pragma once

#include <optional>
#include <unordered_map>

#include "stencil/code.hpp"

namespace uir::stencil {

/// A point of the loops at which a condition holds, or may.
struct Witness {
  bool certain = false;                    ///< If not, it depends on what fields hold.
  std::unordered_map<NodeId, Bits> known;  ///< The condition's nodes that have a value there.
};

/// Searches the loops around `condition`, those that `focus` depends on first. Counters and
/// connectivity tables are known and fields are not, so finding nothing is a proof for any data.
/// Throws LimitExceeded.
std::optional<Witness> find_witness(const Code& code, NodeId condition, NodeId focus);

}  // namespace uir::stencil
