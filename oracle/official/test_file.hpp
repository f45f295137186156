#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "program/program.hpp"

namespace uir {

enum class TestVerdict : uint8_t { Match, Mismatch, Rejected, OverBudget };

/// `MATCH`
std::string_view name_of(TestVerdict verdict);

struct TestFileResult {
  TestVerdict verdict = TestVerdict::Match;
  std::vector<Diagnostic> diagnostics;  ///< Why it is not a match.
};

/// What the course's `./compile` says of a file in the official dialect, given its bytes as saved.
/// Only week 1 has budgets and a smaller language. Throws Undecided.
TestFileResult judge_test_file(const std::string& path, const std::string& bytes,
                               std::optional<int> week, const LoadOptions& options = {});

}  // namespace uir
