#pragma once

#include <span>
#include <string>

#include "command_line/command_line.hpp"
#include "program/program.hpp"

namespace uir::cli {

inline constexpr int kExitPass = 0;
inline constexpr int kExitFail = 1;
inline constexpr int kExitInvalid = 2;
inline constexpr int kExitError = 3;

/// What every command that reads a program shares: `--dialect`, the limits, and data files.
struct ProgramOptions {
  std::string dialect;
  Limits limits;

  /// Declares the options.
  explicit ProgramOptions(CommandLine& line);
  ProgramOptions(const ProgramOptions&) = delete;
  ProgramOptions& operator=(const ProgramOptions&) = delete;

  /// Data files come from the folder of `file`, or are downloaded and cached.
  LoadOptions for_file(const std::string& file) const;

  /// `-` is standard input.
  Source read(const std::string& file) const;
  Program load(const std::string& file) const;
};

/// Whether the descriptor is a terminal and NO_COLOR is not set.
bool use_colour(int descriptor);

/// Writes to standard error.
void print_diagnostics(std::span<const Diagnostic> diagnostics, const std::string& file);

/// Writes the diagnostics and then the contract's `invalid:` line. Gives kExitInvalid.
int report_invalid(std::span<const Diagnostic> diagnostics, const std::string& file);

/// Runs a command's body. If that throws InvalidProgram, the result is report_invalid's.
template <class Body>
int reporting_invalid(const std::string& file, Body body) {
  try {
    return body();
  } catch (const InvalidProgram& invalid) {
    return report_invalid(invalid.diagnostics, file);
  }
}

}  // namespace uir::cli
