#include "simplify/simplify.hpp"

#include "cli/commands.hpp"
#include "cli/program_options.hpp"

namespace uir::cli {

int simplify(CommandLine& line) {
  std::string file;
  line.required("FILE", file, "A program that defines %out, or - for standard input");
  ProgramOptions options(line);
  line.parse();

  return reporting_invalid(file, [&] {
    fmt::print("{}", uir::simplify(options.load(file)));
    return kExitPass;
  });
}

}  // namespace uir::cli
