#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "suite/result.hpp"

namespace uir {

/// The tests of one suite, in one dialect, that did not pass when they were last graded.
class LastFailures {
 public:
  LastFailures(const std::filesystem::path& folder, const std::filesystem::path& suite,
               Dialect dialect);

  bool contains(const std::string& name) const;

  /// Tests without a result keep their standing. It is no error if this cannot be saved.
  void update(std::span<const TestResult> results);

 private:
  std::filesystem::path file_;
  std::set<std::string> names_;
};

}  // namespace uir
