#include "explain/explain.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/program_options.hpp"

namespace uir::cli {

int explain(CommandLine& line) {
  std::string file;
  bool dot = false;
  bool json = false;
  line.required("FILE", file, "The program, or - for standard input");
  line.flag("--dot", dot, "Draw the graph, for Graphviz");
  line.flag("--json", json, "Print the graph and the loop nest as JSON");
  ProgramOptions options(line);
  line.parse();

  return reporting_invalid(file, [&] {
    const Program program = options.load(file);
    print_diagnostics(find_warnings(program), file);
    if (json) {
      fmt::print("{}\n", explain_json(program).dump());
    } else {
      fmt::print("{}", dot ? explain_dot(program) : explain_text(program));
    }
    return kExitPass;
  });
}

}  // namespace uir::cli
