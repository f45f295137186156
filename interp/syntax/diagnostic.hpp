#pragma once

#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "syntax/source.hpp"

namespace uir {

enum class Severity : uint8_t { Error, Warning };

struct Note {
  std::string message;
  Location at;
};

struct Diagnostic {
  std::string code;  ///< Stable. For the language, one of syntax/rules.def.
  std::string message;
  Location at;
  std::vector<Note> notes;
  std::string help;  ///< What to do about it. May have several lines.
  Severity severity = Severity::Error;

  Diagnostic&& note(std::string text, Location where = {}) && {
    notes.push_back({std::move(text), std::move(where)});
    return std::move(*this);
  }
  Diagnostic&& advise(std::string text) && {
    help = std::move(text);
    return std::move(*this);
  }
};

/// Several lines in the manner of rustc. None starts with `invalid:` or `assert failed:`.
std::string format_diagnostic(const Diagnostic& diagnostic, std::string_view path, bool colour);

/// The user's text breaks a rule: the verdict is `invalid`.
class InvalidProgram : public std::exception {
 public:
  /// There is at least one diagnostic.
  explicit InvalidProgram(std::vector<Diagnostic> found) : diagnostics(std::move(found)) {}
  explicit InvalidProgram(Diagnostic found) : diagnostics{std::move(found)} {}

  const char* what() const noexcept override { return diagnostics.front().message.c_str(); }

  std::vector<Diagnostic> diagnostics;
};

}  // namespace uir
