#include "stencil/stencil.hpp"

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "cli/program_options.hpp"

namespace uir::cli {

int stencil_command(CommandLine& line) {
  std::string file;
  std::optional<std::string> out;
  Limits limits;
  line.required("FILE", file, "The stencil source, or - for standard input");
  line.option("-o,--out", out, "Write the program to this file, not to standard output");
  line.limits(limits);
  line.parse();

  std::error_code no_such_file;
  if (out && std::filesystem::equivalent(file, *out, no_such_file)) {
    throw Undecided("the program would overwrite its own source, {}", file);
  }
  return reporting_invalid(file, [&] {
    const std::string program = stencil::compile(Source(file, read_file(file, limits)), limits);
    if (out) {
      write_file(*out, program);
    } else {
      fmt::print("{}", program);
    }
    return kExitPass;
  });
}

}  // namespace uir::cli
