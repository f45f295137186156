#pragma once

#include <string>

#include "program/program.hpp"

namespace uir {

class Unconvertible : public Undecided {
 public:
  explicit Unconvertible(Diagnostic why) : Undecided("{}", why.message), reason(std::move(why)) {}

  Diagnostic reason;
};

/// The program's text in another dialect, with its names, comments and meaning: the same final
/// buffers and the same failing assert, on any data that meets no run-time error. Official text
/// gets a `# dialect: official` line. Throws Unconvertible, also for a program whose own data
/// meets a run-time error that the other dialect lacks. `options` gives the data files.
std::string convert(const Program& program, Dialect to, const LoadOptions& options = {});

}  // namespace uir
