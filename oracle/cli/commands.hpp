#pragma once

#include "command_line/command_line.hpp"

/// One function for each command, in the file of the same name. Each gives the exit code.
namespace uir::cli {

// Programs

// The compiler contract

// Compilers

// Neighbouring systems

// This host
int doctor(CommandLine& line);

}  // namespace uir::cli
