#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "sandbox/wire.hpp"

namespace uir::cc {

/// The checks that need no expected results. docs/checks.md describes each.
enum class Check : uint8_t {
  Loops,
  Recursion,
  Calls,
  Compile,
  Execute,
  Bounds,
  Uninitialized,
  Hoisting
};

/// "loops", "recursion", ...
std::string_view name_of(Check check);

enum class Weight : uint8_t {
  Fault,
  Advice,
  Skipped,  ///< The check could not be finished, and the message says why.
};

struct Finding {
  Check check = Check::Compile;
  Weight weight = Weight::Fault;
  std::string code;     ///< Short and stable, to group by: "signed-overflow", "cpu-time".
  uint32_t line = 0;    ///< In the C, or 0 where there is none.
  std::string message;  ///< Printable, and without the line.
  std::string
      detail;  ///< Printable lines or nothing: clang's errors, what a failing kernel printed.
  UIR_WIRE(check, weight, code, line, message, detail)
};

inline Finding fault(Check check, std::string code, uint32_t line, std::string message) {
  return {check, Weight::Fault, std::move(code), line, std::move(message)};
}

/// The `loops` finding for one of C's four loop keywords.
inline Finding forbidden_loop(std::string_view word, uint32_t line) {
  return fault(Check::Loops, fmt::format("loop-{}", word), line,
               word == "for" ? "`for` is not allowed, because nothing in this program needs a loop"
                             : fmt::format("`{}` is not allowed: the only loop is `for`", word));
}

}  // namespace uir::cc
