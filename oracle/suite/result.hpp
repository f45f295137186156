#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "grade/header.hpp"
#include "report/report.hpp"

namespace uir {

/// The cause when the compiler's command could not be run at all.
inline constexpr std::string_view kNotStarted = "not-started";

/// How a compiler did on one test. Its texts are printable and of bounded length.
struct TestResult {
  std::string name;
  std::optional<int> week;
  std::string topic;
  TestKind kind = TestKind::Run;
  uint64_t size = 0;  ///< Of the test's text.

  Verdict verdict = Verdict::Pass;  ///< Never Invalid: a broken test is an Error.
  /// Unless it passed: `KIND` or `KIND/DETAIL`, as in `accepts-invalid/open-range` or
  /// `bits/fold-order`. It has no names or numbers, so a test can shrink and keep its cause.
  std::string cause;
  std::string message;        ///< One line.
  std::string detail;         ///< More lines, such as the oracle's own diagnostic.
  std::vector<Check> checks;  ///< Those on its C.
  std::string stderr_tail;    ///< The compiler's, unless it passed.

  /// A digest of what the compiler said, by which a constant answer is recognized.
  std::string answer;
  /// It passed and earns nothing, because the compiler always says that.
  bool withheld = false;
  bool cached = false;
  std::string compiler_version;  ///< The C compiler's, if it ran.

  /// Commands for the user, which the command line fills in for a failure.
  std::string rerun;
  std::string reduce;

  bool earns() const { return verdict == Verdict::Pass && !withheld; }
  /// Everything about a failure but its name and commands, as lines of text.
  std::string explanation(bool colour = false) const;
};

void to_json(nlohmann::json& json, const TestResult& result);
void from_json(const nlohmann::json& json, TestResult& result);

}  // namespace uir
