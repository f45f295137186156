#pragma once

#include <fmt/format.h>

#include "compiled.hpp"

namespace uir::test {

/// Nine lines: `u` is 10, 20, 30, 40 along K, and the vertices of `P` form the path 0 - 1 - 2.
inline constexpr std::string_view kPrelude = R"(K = Dimension("K")
I = Dimension("I")
class P(Connectivity[K, K]):
    max_neighbors: ClassVar[int] = 2
    has_skip_values = True
    table = [[-1, 1], [0, 2], [1], []]
line = IndexRange[K](0, 4)
u = Field(line, [10, 20, 30, 40])
out = Field(line, dtype=int)
)";

/// A file that applies `op(u)`, whose body starts on line 11, to all of `out`.
inline std::string with_body(std::string_view body, std::string_view helpers = "") {
  std::string indented = "    ";
  for (const char c : body) indented += c == '\n' ? std::string("\n    ") : std::string(1, c);
  return fmt::format(
      "{}def op(u, *, position):\n{}\n{}\n@gt.program(sequential_axis=K)\ndef main():\n"
      "    op[line](u, out=out)\nmain()\n",
      kPrelude, indented, helpers);
}

inline std::vector<int> result_of(std::string_view body, std::string_view helpers = "") {
  return Compiled(with_body(body, helpers)).values<int>("out");
}

/// "code at line"
inline std::string fault_in_file(const std::string& file) {
  try {
    stencil::compile(Source("case.py", file));
  } catch (const InvalidProgram& invalid) {
    return fmt::format("{} at {}", invalid.diagnostics[0].code, invalid.diagnostics[0].at.line);
  }
  return "none";
}

inline std::string fault_in(std::string_view body, std::string_view helpers = "") {
  return fault_in_file(with_body(body, helpers));
}

inline constexpr std::string_view kAdd = "def add(total, x):\n    return total + x";
inline constexpr std::string_view kNext = "def next(u):\n    return u(K + 1)";

}  // namespace uir::test
