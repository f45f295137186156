#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "grade/check.hpp"

namespace uir::test {

/// Checks a program against `void kernel(parameters) { body }`.
inline Report check_kernel_body(const std::string& program, const std::string& parameters,
                                const std::string& body, Rules rules = Rules::Strict) {
  const std::string c =
      "#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n"
      "void kernel(" +
      parameters + ") {\n" + body + "\n}\n";
  return check(Source("p.uir", program), {.policy = {.rules = rules}, .c = c, .attach = true})
      .report;
}

inline Check row_named(const Report& report, std::string_view name) {
  const auto row = std::ranges::find(report.checks, name, &Check::name);
  if (row != report.checks.end()) return *row;
  ADD_FAILURE() << "no row " << name << ": " << report.summary();
  return {};
}

/// Stores `%y`, which `statements` make of `%x`: the `count` elements of `data`.
inline std::string mapping(const std::string& dtype, int count, const std::string& data,
                           const std::string& statements, int outputs) {
  return fmt::format(
      "%a = buffer {1} dtype={0} slot=0 data=[{2}]\n%o = buffer {4} dtype={0} slot=1\n"
      "%x = load %a\n{3}\n%s = store %o %y\n%o1 = after %o %s\n",
      dtype, count, data, statements, outputs);
}

inline std::string folding(const std::string& op, int count, const std::string& data) {
  return mapping("f32", count, data, "%r = reduce %x op=" + op + "\n%y = stack %r", 1);
}

inline constexpr const char* kFloats = "float *a, float *o";
inline constexpr const char* kIntegers = "int32_t *a, int32_t *o";

}  // namespace uir::test
