#pragma once

#include <vector>

#include "eval/code.hpp"

namespace uir::eval {

/// Where each of a routine's values lives.
struct Places {
  explicit Places(const Routine& routine);

  /// By Id. A Carry shares its place with its next value, if it is no longer needed by then.
  std::vector<Place> slot;
  /// By Id: its register, or 0. A batched loop has one if its counter is used as a vector.
  std::vector<Place> vector;
  /// By Id: it varies, and its last lane is needed after the batched loop.
  std::vector<bool> escapes;
  uint32_t registers = kSpread - kRegister + 1;
};

}  // namespace uir::eval
