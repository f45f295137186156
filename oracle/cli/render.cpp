#include "emit/render.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "lower/kernel_form.hpp"

namespace uir::cli {

int render(CommandLine& line) {
  std::string file;
  bool reference = false;
  ProgramOptions options(line);
  line.required("FILE", file, "The program");
  line.flag("--reference", reference, "Print the plain C that speed tests are timed against");
  line.parse();
  return reporting_invalid(file, [&] {
    const Program program = options.load(file);
    fmt::print("{}", reference ? render_reference(program) : render_c(program));
    return kExitPass;
  });
}

int render_cuda(CommandLine& line) {
  std::string file;
  ProgramOptions options(line);
  line.required("FILE", file, "The program");
  line.parse();
  return reporting_invalid(file, [&] {
    const Program program = options.load(file);
    if (auto fault = outside_kernel_form(program)) throw InvalidProgram(std::move(*fault));
    fmt::print("{}", uir::render_cuda(program).value_or(""));
    return kExitPass;
  });
}

}  // namespace uir::cli
