#include "cli/program_options.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/files.hpp"
#include "download/download.hpp"
#include "program/data_files.hpp"

namespace uir::cli {

ProgramOptions::ProgramOptions(CommandLine& line) {
  line.choice("--dialect", dialect, {"draft", "official"},
              "The dialect (default: that of a `# dialect:` line, or else draft)");
  line.limits(limits);
}

LoadOptions ProgramOptions::for_file(const std::string& file) const {
  return {.dialect = dialect_named(dialect),
          .limits = limits,
          .data = folder_loader(std::filesystem::path(file).parent_path(), limits,
                                cached_downloader(limits))};
}

Source ProgramOptions::read(const std::string& file) const {
  return {file, read_file(file, limits)};
}

Program ProgramOptions::load(const std::string& file) const {
  return load_program(read(file), for_file(file));
}

bool use_colour(int descriptor) {
  const char* refused = std::getenv("NO_COLOR");
  return isatty(descriptor) != 0 && (refused == nullptr || refused[0] == '\0');
}

void print_diagnostics(std::span<const Diagnostic> diagnostics, const std::string& file) {
  for (const Diagnostic& diagnostic : diagnostics) {
    fmt::print(stderr, "{}\n", format_diagnostic(diagnostic, file, use_colour(STDERR_FILENO)));
  }
}

int report_invalid(std::span<const Diagnostic> diagnostics, const std::string& file) {
  print_diagnostics(diagnostics, file);
  const Diagnostic& first = diagnostics.front();
  fmt::print(stderr, "invalid: {}{}\n",
             first.at.line == 0 ? "" : fmt::format("line {}: ", first.at.line), first.message);
  return kExitInvalid;
}

}  // namespace uir::cli
