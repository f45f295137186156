#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/limits.hpp"
#include "syntax/diagnostic.hpp"

namespace uir::stencil {

enum class Fault : uint8_t {
  Syntax,
  UndefinedName,
  MaybeUnassigned,
  MissingReturn,
  Type,
  Call,
  Declaration,
  Shift,
  Misplaced,
  Arithmetic,
  ReadOutside,
  WriteOutside,
  MissingNeighbor,
};

/// In the order of Fault. docs/stencils.md has a row for each.
inline constexpr std::array<std::string_view, 13> kFaultCodes{
    "syntax",          "undefined-name", "maybe-unassigned",    "missing-return",
    "type-mismatch",   "bad-call",       "bad-declaration",     "bad-shift",
    "misplaced",       "bad-arithmetic", "read-outside-domain", "write-outside-domain",
    "missing-neighbor"};

inline Diagnostic diagnose(Fault fault, const Source& source, Span span, std::string message) {
  return {std::string(kFaultCodes[static_cast<size_t>(fault)]), std::move(message),
          source.locate(span)};
}

/// Bounds written nesting and the depth of values, so that code may recurse over both.
inline constexpr int kMaxNesting = 200;

/// Expressions, calls and reads inside each other, as the tree is walked.
inline constexpr int kMaxRunDepth = 1000;

/// Holds one level of a bounded recursion.
class Level {
 public:
  Level(int& depth, int limit) : depth_(depth) {
    if (depth >= limit) throw LimitExceeded("more than {} levels of nesting", limit);
    ++depth;
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() { --depth_; }

 private:
  int& depth_;
};

}  // namespace uir::stencil
