#pragma once

#include <optional>
#include <string>

#include "fuzz/reduce.hpp"
#include "fuzz/standing.hpp"
#include "grade/timed.hpp"

namespace uir::fuzz {

/// What two failures share if they are "the same": the cause, less the guess at why bits differ.
std::string manner_of(const TestResult& result);

/// Tries texts in place of a failing test's, and keeps the last that failed in the same way.
class Trials {
 public:
  /// `failing` holds the test and its result, and is kept up to date.
  Trials(Reduced& failing, const Compiler& compiler, const ReduceOptions& options);

  const Test& test() const { return best_.test; }
  const JudgeOptions& options() const { return options_.judging; }
  const Standing& standing() const { return standing_; }
  bool out_of_time() const { return stopwatch_.seconds() > options_.seconds; }

  /// Whether the oracle makes of this text what it made of the original, headers included.
  bool is_fair(const std::string& text) const;

  /// Whether the compiler fails on a fair text in the same way. No text is tried twice.
  bool adopt(const std::string& text);

 private:
  Test with_text(const std::string& text) const;

  Reduced& best_;
  const Compiler& compiler_;
  const ReduceOptions& options_;
  Standing standing_;
  size_t remarks_;
  std::unordered_set<size_t> tried_;
  Stopwatch stopwatch_;
};

/// Edits the statements for as long as that helps, then tidies their names. False if the text does
/// not parse, or if the failure depends on how it is laid out.
bool shrink_statements(Trials& trials);

/// Removes lines, and leaves the others byte for byte.
void shrink_lines(Trials& trials);

}  // namespace uir::fuzz
