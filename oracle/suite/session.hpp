#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "suite/grading.hpp"

namespace uir {

/// A user grading their own compiler on this machine. The members are the options of `grade`.
struct Session {
  std::string compiler;
  std::string suite;  ///< Empty for the installed one.
  std::optional<std::string> weeks;
  std::vector<std::string> name_parts;
  std::vector<std::string> hidden_parts;
  std::optional<Dialect> dialect;
  bool only_failed = false;
  bool fail_fast = false;
  bool no_cache = false;
  std::string keep;
  int jobs = 0;
  Policy policy;
  Limits limits;
  DataLoader download;
  /// Sees the grading so far: before the first test, and then a few times a second.
  std::function<void(const Grading&)> on_progress;

  /// Whatever keeps it from grading, such as a missing compiler, is Grading::error.
  Grading grade() const;
};

}  // namespace uir
