#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "eval/eval.hpp"

namespace uir::cli {

int run(CommandLine& line) {
  std::string file;
  line.required("FILE", file, "The program, or - for standard input");
  ProgramOptions options(line);
  line.parse();

  return reporting_invalid(file, [&] {
    const Program program = options.load(file);
    print_diagnostics(find_warnings(program), file);
    const AssertsResult result = run_asserts(program);
    if (result.status == AssertsResult::Status::Passed) return kExitPass;
    if (result.status == AssertsResult::Status::RunTimeError)
      throw InvalidProgram(result.diagnostic);
    print_diagnostics({&result.diagnostic, 1}, file);
    fmt::print(stderr, "assert failed: %{}\n", result.name);
    return kExitFail;
  });
}

}  // namespace uir::cli
