#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "suite/judge.hpp"

namespace uir {

/// What we made of a compiler's output before, so that unchanged C is not judged again. The
/// compiler itself always runs. Threads and processes may share a folder. An entry that cannot be
/// read or written is only a miss.
class VerdictCache {
 public:
  /// Entries lie under a name that changes with our programs and the C compiler. Those of other
  /// builds go after a month without a new one.
  explicit VerdictCache(const std::filesystem::path& folder);

  /// Covers everything on which a verdict depends.
  static std::string key(const Test& test, const JudgeOptions& options, std::string_view output);

  std::optional<TestResult> find(const std::string& key) const;
  void store(const std::string& key, const TestResult& result) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace uir
