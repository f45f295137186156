#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "elaborate/module.hpp"
#include "kernel/kernel.hpp"
#include "syntax/statement.hpp"

/// A compiler with one planted bug, by which the suite and the fuzzer are measured. It is our own
/// compiler, with an edit to what goes in, to the kernel form, or to what comes out.
namespace uir::faulty {

/// A statement of a well-typed program.
struct Site {
  const Statement& statement;
  const Module& module;
  NodeId node;
  /// The statement that defines its first operand, if that is a name.
  const Statement* inner;
};

/// What the compiler says.
struct Answer {
  int exit = 0;
  std::string out;
  std::string err;
  std::string rule;  ///< The code of the rule for which it refuses the program, if it does.
};

/// The edits, in the order in which they act. Any may be empty.
struct Mistake {
  std::function<void(std::string&)> source;
  /// Gives the text that replaces a statement, or nothing to keep it.
  std::function<std::optional<std::string>(const Site&)> statement;
  std::function<void(kernel::Kernel&)> kernel;
  std::function<void(Answer&)> answer;
};

struct Bug {
  std::string_view name;
  /// A test of the conformance suite that catches it, without `.uir`.
  std::string_view witness;
  Mistake mistake;
  /// It acts only under this subcommand. The official `./compile FILE` counts as `run`.
  std::string_view subcommand;

  /// Both are those of its witness.
  int week() const;
  Dialect dialect() const;
};

std::vector<Bug> all_bugs();

// The tables, which leave `subcommand` to all_bugs.
std::vector<Bug> run_bugs();
std::vector<Bug> simplify_bugs();
std::vector<Bug> render_bugs();
std::vector<Bug> cuda_bugs();

}  // namespace uir::faulty
