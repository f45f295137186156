#pragma once

#include <vector>

#include "eval/code.hpp"

namespace uir::eval {

/// The order of work in one batch of a Scan.
enum class Phase { Ahead, Carried, Later };

constexpr Phase phase_of(Role role) {
  return role == Role::Carried ? Phase::Carried : role == Role::Later ? Phase::Later : Phase::Ahead;
}

/// Where each of a routine's values lives.
struct Places {
  explicit Places(const Routine& routine);

  /// By Id. A Carry shares its place with its next value, if it is no longer needed by then.
  std::vector<Place> slot;
  /// By Id: its register, or 0, as for what a Scan folds or carries. A batched loop has one if its
  /// counter is used as a vector.
  std::vector<Place> vector;
  /// By Id: it is needed outside its batched loop, so its slot must get its last lane.
  std::vector<bool> escapes;
  uint32_t registers = kSpread - kRegister + 1;
};

}  // namespace uir::eval
