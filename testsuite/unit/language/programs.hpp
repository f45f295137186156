#pragma once

#include <string>
#include <vector>

#include "program/program.hpp"

namespace uir::test {

inline Program load_text(const std::string& text, const LoadOptions& options = {}) {
  return load_program(Source("test.uir", text), options);
}

inline std::vector<Diagnostic> errors_in(const std::string& text, const LoadOptions& options = {}) {
  try {
    load_text(text, options);
  } catch (const InvalidProgram& invalid) {
    return invalid.diagnostics;
  }
  return {};
}

/// `code@line` for each error.
inline std::vector<std::string> codes_in(const std::string& text, const LoadOptions& options = {}) {
  std::vector<std::string> codes;
  for (const Diagnostic& error : errors_in(text, options)) {
    codes.push_back(fmt::format("{}@{}", error.code, error.at.line));
  }
  return codes;
}

inline const LoadOptions kOfficial{.dialect = Dialect::Official};

}  // namespace uir::test
