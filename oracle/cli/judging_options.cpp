#include "cli/judging_options.hpp"

#include <unistd.h>

#include <csignal>

#include "cli/program_options.hpp"
#include "report/text.hpp"
#include "sandbox/process.hpp"
#include "store/results.hpp"

namespace uir::cli {

PolicyOptions::PolicyOptions(CommandLine& line, Seed seed) {
  line.choice("--rules", rules_, {"strict", "course"},
              "`course` gives the course's verdicts; `strict` (default) adds its honour rules");
  if (seed == Seed::Option) {
    line.option("--seed", policy_.seed,
                "Seed for the other data that kernels must get right (default 1)");
  }
  line.option("--time", policy_.seconds,
              "Seconds of CPU time for each step (default 10, or `# time:`)");
}

Policy PolicyOptions::policy() const {
  if (policy_.seconds && !(policy_.seconds > 0 && policy_.seconds <= 1e6)) {
    throw Undecided("--time must be above 0, and at most a million");
  }
  Policy policy = policy_;
  policy.rules = rules_named(rules_).value();
  return policy;
}

Recorder::Recorder(CommandLine& line) {
  line.option("--db", path_, "The database of results (default: under XDG_DATA_HOME)");
  line.flag("--no-record", off_, "Record nothing");
}

Recorder::~Recorder() = default;

std::optional<std::string> Recorder::record(const std::function<void(store::Database&)>& write) {
  if (off_) return std::nullopt;
  try {
    if (!database_) {
      database_ =
          std::make_unique<store::Database>(path_.empty() ? store::default_path().string() : path_);
    }
    write(*database_);
    return std::nullopt;
  } catch (const std::exception& error) {
    const std::string reason = error_text(error);
    fmt::print(stderr, "warning: the result was not recorded: {}\n", reason);
    return reason;
  }
}

void print_report(const Report& report, const std::string& file) {
  if (report.verdict == Verdict::Invalid) {
    report_invalid(report.diagnostics, file);
  } else {
    print_diagnostics(report.diagnostics, file);
  }
  if (!report.error.empty()) fmt::print(stderr, "error: {}\n", report.error);
  fmt::print("{}", report_text(report, file, use_colour(STDOUT_FILENO)));
}

void unwind_on_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { sandbox::set_interrupted(true); };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace uir::cli
