#pragma once

#include <algorithm>
#include <vector>

#include "syntax/diagnostic.hpp"

namespace uir {

/// Gathers the independent errors of one phase.
class ErrorList {
 public:
  /// Throws once there are more than anyone would read.
  void add(Diagnostic error) {
    errors_.push_back(std::move(error));
    if (errors_.size() < kMost) return;
    errors_.back().notes.push_back({"checking stopped here, after 100 errors"});
    throw_if_any();
  }

  bool empty() const { return errors_.empty(); }

  /// Throws InvalidProgram, with the errors in file order.
  void throw_if_any() {
    if (errors_.empty()) return;
    std::ranges::stable_sort(errors_, {}, [](const Diagnostic& error) { return error.at.line; });
    throw InvalidProgram(std::move(errors_));
  }

 private:
  static constexpr size_t kMost = 100;
  std::vector<Diagnostic> errors_;
};

}  // namespace uir
