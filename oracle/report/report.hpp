#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/types.hpp"
#include "syntax/diagnostic.hpp"

namespace uir {

/// Each is also its exit code. Error means that we could not decide.
enum class Verdict : uint8_t { Pass, Fail, Invalid, Error };
enum class Status : uint8_t { Pass, Fail, Advice, Skipped };
enum class Rules : uint8_t { Strict, Course };

std::string_view name_of(Verdict verdict);
std::string_view name_of(Status status);
std::string_view name_of(Rules rules);
std::optional<Verdict> verdict_named(std::string_view name);
std::optional<Status> status_named(std::string_view name);
std::optional<Rules> rules_named(std::string_view name);

constexpr int exit_code(Verdict verdict) { return static_cast<int>(verdict); }

/// Why the verdict is Error, when this exception is the reason.
std::string error_text(const std::exception& error);

/// How one rule went.
struct Check {
  std::string name;
  Status status = Status::Pass;
  std::string message;
  /// Which way it failed, such as `fold-order`: free of names and numbers, and empty if unknown.
  std::string cause;
  uint32_t line = 0;  ///< In the C, or 0.
  std::vector<std::string> notes;
  std::string program;  ///< One that fails on its own data, when ours did not show the fault.
};

/// A window on a final buffer, around its first wrong element.
struct BufferWindow {
  uint32_t slot = 0;
  DType dtype = DType::I32;
  uint64_t size = 0;
  uint64_t differing = 0;  ///< In the whole buffer.
  uint64_t first = 0;      ///< The index at which the window starts.
  std::vector<Bits> expected;
  std::vector<Bits> actual;  ///< Empty if the kernel did not return.
};

/// All that is known after checking one program.
struct Report {
  std::optional<int64_t> id;  ///< Once it is recorded.
  Verdict verdict = Verdict::Pass;
  std::string error;  ///< Why the verdict is Error.
  std::vector<Diagnostic> diagnostics;
  std::vector<Check> checks;

  Dialect dialect = Dialect::Draft;
  Rules rules = Rules::Strict;
  std::optional<uint64_t> seed;  ///< That of `inputs`, if it ran.
  std::string oracle_version;
  std::string compiler_version;                ///< The C compiler's, if it ran.
  std::map<std::string, double> milliseconds;  ///< By stage.

  // Only on request.
  std::vector<BufferWindow> buffers;
  std::string our_c;

  const Check* first_failure() const;
  /// One line that says why the verdict is what it is.
  std::string summary() const;
};

}  // namespace uir
