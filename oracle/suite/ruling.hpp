#pragma once

#include <string>
#include <vector>

#include "program/program.hpp"
#include "suite/judge.hpp"

/// What the oracle itself makes of a test. Each function throws Undecided if it cannot tell.
namespace uir {

/// The test must outlive the result.
LoadOptions load_options(const Test& test, const JudgeOptions& options);

/// Throws InvalidProgram.
Program load_test(const Test& test, const JudgeOptions& options);

struct Ruling {
  Expectation outcome = Expectation::Pass;
  std::string failed_assert;            ///< Under the draft's contract, without its `%`.
  std::vector<Diagnostic> diagnostics;  ///< Unless it passes, why not.
};

/// How a run test must end.
Ruling rule_on_run(const Test& test, const JudgeOptions& options);

/// The most bytes of C that a test allows. Ours is rendered only if `size` could need the room.
uint64_t allowed_bytes(const Test& test, const Header& header, const Program& program, size_t size);

}  // namespace uir
