#pragma once

#include <cstdint>
#include <string>

#include "suite/judge.hpp"

namespace uir::fuzz {

struct ReduceOptions {
  JudgeOptions judging;
  double seconds = 120;  ///< Of the wall clock, after which the smallest so far is the result.
};

struct Reduced {
  enum class Status : uint8_t {
    Fails,      ///< `test` fails every time, with the original's cause.
    Passes,     ///< The original does not fail.
    Flaky,      ///< It fails only sometimes, or not always in one way.
    Undecided,  ///< We could not judge the original.
  };

  Status status = Status::Fails;
  Test test;            ///< The smallest that was found, with headers that suit it.
  TestResult result;    ///< How the compiler did on that.
  std::string message;  ///< One line for the user, whatever the status.
  bool interrupted = false;
};

/// Shrinks a test while the compiler fails it in the same way. It calls the compiler from this
/// thread alone. sandbox::Interrupted is thrown only before the failure is confirmed; after that it
/// ends the search, as the time does. A test without a header is tried with each subcommand.
Reduced reduce(const Test& test, const Compiler& compiler, const ReduceOptions& options = {});

/// Malformed ones too.
size_t count_statements(const Test& test);

}  // namespace uir::fuzz
