#pragma once

#include <vector>

#include "elaborate/module.hpp"
#include "schedule/schedule.hpp"

namespace uir {

/// A program that passes every static rule. Any number of threads may read it at once.
struct Program : Module {
  Schedule schedule;

  /// Each buffer before the program runs, in slot order. Throws LimitExceeded.
  std::vector<Buffer> initial_buffers() const;

  /// Whether the course lets its C have a `for`.
  bool allows_loops() const;
};

/// Text in, a valid program out. Throws InvalidProgram, with every independent error, or Undecided.
Program load_program(const Source& source, const LoadOptions& options = {});

/// The second half of load_program: the rules about the whole program, inlining and placement.
Program schedule_module(Module module, const LoadOptions& options = {});

/// Adds a note if the file that was refused is valid in the other dialect. load_program does so.
void suggest_other_dialect(InvalidProgram& invalid, const Source& source,
                           const LoadOptions& options);

/// What is valid but probably not meant.
std::vector<Diagnostic> find_warnings(const Program& program);

}  // namespace uir
