#pragma once

#include <string>
#include <string_view>

#include "eval/eval.hpp"

namespace uir::test {

inline Program program_of(std::string_view text) {
  return load_program(Source("test.uir", std::string(text)));
}

/// The value as text, or the code of its run-time error.
inline std::string value_of(std::string_view text, std::string_view name,
                            const EvalOptions& options = {}) {
  const Program program = program_of(text);
  const ValueResult result = evaluate(program, program.find(name), options);
  return result.error ? result.error->code : result.value.text();
}

/// The message and the notes, a line each.
inline std::string words_of(const Diagnostic& diagnostic) {
  std::string text = diagnostic.message;
  for (const Note& note : diagnostic.notes) text += "\n" + note.message;
  return text;
}

}  // namespace uir::test
