#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "suite/judge.hpp"

namespace uir {

/// Why a test failed; see TestResult.
struct Fault {
  std::string cause;
  std::string message;
  std::string detail;
};

/// What one call of the compiler left.
struct Answer {
  sandbox::Outcome outcome;
  std::string file;  ///< The path that it was given.
  /// Set if it did not exit in good order, whatever its exit code.
  std::optional<Fault> misconduct;
};

/// One test before one compiler: what the judges of each kind of test share.
class Hearing {
 public:
  Hearing(const Test& test, const Compiler& compiler, const JudgeOptions& options,
          TestResult& result);

  /// The test as the compiler gets it, with its comments blanked.
  const Test& test() const { return copy_; }
  const Header& header() const { return header_; }
  const JudgeOptions& options() const { return options_; }
  TestResult& result() { return result_; }

  /// Runs the compiler in a fresh folder. The subcommand may be empty.
  Answer ask(std::string_view subcommand);

  /// Notes the gist of the compiler's answer, by which a constant one is known.
  void note_gist(std::string_view gist);

  /// The first of the oracle's diagnostics, as Fault::detail.
  std::string show(const std::vector<Diagnostic>& diagnostics) const;

  /// The program is invalid for these reasons: nothing if the compiler said so by the contract.
  std::optional<Fault> demand_refusal(const Answer& answer,
                                      const std::vector<Diagnostic>& reasons) const;

 private:
  const Test& original_;
  Header header_;
  Test copy_;
  const Compiler& compiler_;
  const JudgeOptions& options_;
  TestResult& result_;
};

/// Whether it exited with 2 and printed an `invalid:` line.
bool refused(const Answer& answer);

/// For an exit that is no part of the contract, or a refusal of a valid program.
Fault unexpected_exit(const Answer& answer);

/// Puts a run test to the compiler, under either contract. Nothing if it was right.
std::optional<Fault> judge_run(Hearing& hearing);

}  // namespace uir
