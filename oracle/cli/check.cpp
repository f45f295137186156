#include "grade/check.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/version.hpp"
#include "cli/commands.hpp"
#include "cli/judging_options.hpp"
#include "cli/program_options.hpp"
#include "report/json.hpp"
#include "store/results.hpp"

namespace uir::cli {

int check(CommandLine& line) {
  std::vector<std::string> files;
  std::optional<std::string> c_file;
  CheckOptions options;
  bool json = false;
  bool no_sandbox = false;
  line.required("FILE", files, "The programs; - is standard input");
  line.option("--c", c_file, "A file of C to judge in place of our own");
  line.flag("--cuda", options.cuda, "Judge CUDA, as `render-cuda` prints it, in place of C");
  line.flag("--json", json, "Print each report as one line of JSON");
  line.flag("--attach", options.attach, "Put the final buffers and our C in the JSON");
  line.flag("--no-sandbox", no_sandbox, "Run submitted C even if this host cannot confine it");
  const PolicyOptions policy(line);
  Recorder recorder(line);
  const ProgramOptions programs(line);
  line.parse();
  options.policy = policy.policy();
  options.policy.no_sandbox = no_sandbox;
  if (std::ranges::count(files, "-") + (c_file == "-" ? 1 : 0) > 1) {
    throw Undecided("standard input can be read only once");
  }

  Verdict worst = Verdict::Pass;
  for (const std::string& file : files) {
    Report report{.rules = options.policy.rules, .oracle_version = std::string(version())};
    std::optional<std::string> unrecorded;
    try {
      if (c_file && !options.c) options.c = read_file(*c_file, programs.limits);
      options.load = programs.for_file(file);
      const Source source = programs.read(file);
      Checked checked = uir::check(source, options);
      report = std::move(checked.report);
      unrecorded = recorder.record([&](store::Database& database) {
        store::record(database,
                      {.name = file,
                       .program = source.text(),
                       .c = std::move(checked.c),
                       .c_submitted = c_file.has_value()},
                      report);
      });
    } catch (const Undecided& unreadable) {
      report.verdict = Verdict::Error;
      report.error = error_text(unreadable);
    }
    worst = std::max(worst, report.verdict);
    if (json) {
      nlohmann::json object = report;
      object["file"] = file;
      if (unrecorded) object["not_recorded"] = *unrecorded;
      fmt::print("{}\n", json_line(object));
    } else {
      print_report(report, file);
    }
    std::fflush(stdout);
  }
  return exit_code(worst);
}

}  // namespace uir::cli
