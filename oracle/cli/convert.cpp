#include "convert/convert.hpp"

#include "cli/commands.hpp"
#include "cli/program_options.hpp"

namespace uir::cli {

int convert(CommandLine& line) {
  std::string file;
  std::string target;
  line.required("FILE", file, "The program, or - for standard input");
  line.choice("--to", target, {"draft", "official"}, "The dialect to write");
  ProgramOptions options(line);
  line.parse();
  const auto to = dialect_named(target);
  if (!to) throw Undecided("say which dialect to write, with --to draft or --to official");

  return reporting_invalid(file, [&] {
    try {
      fmt::print("{}", uir::convert(options.load(file), *to, options.for_file(file)));
      return kExitPass;
    } catch (const Unconvertible& refusal) {
      print_diagnostics({&refusal.reason, 1}, file);
      return kExitError;
    }
  });
}

}  // namespace uir::cli
