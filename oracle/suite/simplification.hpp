#pragma once

#include <optional>
#include <string>

#include "suite/hearing.hpp"

namespace uir {

/// The statements of the text that `%out` reaches, but for those that are free: `const`, `param`,
/// and the official dialect's aliases and lists. Throws InvalidProgram if it does not parse.
uint64_t count_ops(const Source& source, Dialect dialect, const Limits& limits);

/// Holds what `simplify` printed against the original: its type, its size and its meaning.
std::optional<Fault> judge_simplification(Hearing& hearing, const Program& original,
                                          const std::string& printed);

}  // namespace uir
