#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "sandbox/budget.hpp"

namespace uir {

/// One call of a compiler under test.
struct Invocation {
  /// To follow its command: the subcommand, which the official `./compile` lacks for a run test,
  /// and then the file.
  std::vector<std::string> arguments;
  /// The absolute path of `case.uir`, in a folder that holds nothing else but its data files.
  std::filesystem::path file;
  std::vector<std::string> environment;  ///< To add, as NAME=VALUE.
  sandbox::Budget budget;
};

/// Runs the compiler, in whatever confinement the caller chooses. It may be called from several
/// threads at once, and throws Undecided for a failure that is not the compiler's.
using Compiler = std::function<sandbox::Outcome(const Invocation&)>;

/// The user's own compiler, written as for a shell: run from the working folder, under limits
/// alone. Throws Undecided at once if there is no such program.
Compiler command_compiler(const std::string& command);

/// The text as one word for a shell.
std::string shell_word(std::string_view text);

}  // namespace uir
