#pragma once

#include <functional>
#include <string>

#include "fuzz/listing.hpp"
#include "suite/judge.hpp"

/// What the oracle makes of a program that is about to become a test.
namespace uir::fuzz {

struct Standing {
  Expectation outcome = Expectation::Pass;
  std::string rule;   ///< If it is invalid, the first that it breaks.
  size_t errors = 0;  ///< If it is invalid, how many independent errors it has.

  bool operator==(const Standing&) const = default;
};

/// Throws Undecided.
Standing standing_of(const Test& test, TestKind kind, const JudgeOptions& options);

/// The header lines that make a test of a program with this standing.
std::string header_lines(TestKind kind, const Standing& standing, uint64_t max_ops);

/// The line that a test in this dialect starts with, if any.
std::string dialect_header(Dialect dialect);

/// Gives each assert, as its second operand, the value of its first, after `adjust` has seen that.
/// `like` gives the dialect and the data files. False if a value has no short literal. Throws
/// InvalidProgram for an error in the rest of the program.
bool restate_asserts(Listing& listing, const Test& like, const JudgeOptions& options,
                     const std::function<void(Tensor&)>& adjust);

/// The nearest element that an assert can tell from this one.
Bits neighbour(DType dtype, Bits bits);

}  // namespace uir::fuzz
