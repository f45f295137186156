#pragma once

#include "command_line/command_line.hpp"

/// One function for each command, in the file of the same name. Each gives the exit code.
namespace uir::cli {

// Programs
int convert(CommandLine& line);
int check(CommandLine& line);
int evaluate_file(CommandLine& line);
int explain(CommandLine& line);

// The compiler contract
int simplify(CommandLine& line);
int run(CommandLine& line);
int render(CommandLine& line);
int render_cuda(CommandLine& line);
int compile(CommandLine& line);

// Compilers
int grade(CommandLine& line);
int lint(CommandLine& line);
int fuzz_command(CommandLine& line);
int reduce_command(CommandLine& line);

// Neighbouring systems
int shape_command(CommandLine& line);
int kernel_command(CommandLine& line);
int stencil_command(CommandLine& line);

// This host
int doctor(CommandLine& line);
int history(CommandLine& line);

}  // namespace uir::cli
