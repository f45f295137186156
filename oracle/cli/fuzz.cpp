#include <unistd.h>

#include <random>

#include "cli/commands.hpp"
#include "cli/judging_options.hpp"
#include "cli/program_options.hpp"
#include "fuzz/summary.hpp"

namespace uir::cli {
namespace {

constexpr double kDefaultSeconds = 30;

/// A terminal gets one line that is redrawn. Anything else gets a line now and then.
std::function<void(const fuzz::Tally&)> progress_on_stderr() {
  return [terminal = isatty(STDERR_FILENO) != 0, shown_at = 0.0,
          findings = size_t{0}](const fuzz::Tally& tally) mutable {
    const char* clear = terminal ? "\r\x1b[K" : "";
    for (; findings < tally.findings.size(); ++findings) {
      fmt::print(stderr, "{}found {}\n", clear, tally.findings[findings].file.string());
    }
    if (tally.seconds < shown_at + (terminal ? 0.1 : 10)) return;
    shown_at = tally.seconds;
    fmt::print(stderr, "{}{}{}", clear, fuzz::progress_text(tally), terminal ? "" : "\n");
  };
}

std::vector<TestKind> kinds_named(const std::vector<std::string>& names) {
  std::vector<TestKind> kinds;
  for (const std::string& name : names) {
    const std::optional<TestKind> kind = kind_named(name);
    if (!kind) throw Undecided("--only takes run, simplify, render or render-cuda, not `{}`", name);
    kinds.push_back(*kind);
  }
  return kinds;
}

}  // namespace

int fuzz_command(CommandLine& line) {
  fuzz::Campaign campaign;
  std::string compiler;
  std::string dialect = "draft";
  std::string out;
  std::vector<std::string> only;
  std::optional<uint64_t> seed;
  int jobs = 0;
  bool json = false;
  line.required("--compiler", compiler, "Its command, called as `CMD SUBCOMMAND FILE`");
  line.option("--week", campaign.syllabus.week,
              "Use what is taught up to this week (default: all)");
  line.choice("--dialect", dialect, {"draft", "official"}, "Of the programs (default draft)");
  line.option("--only", only, "Try only this subcommand; may be repeated");
  line.option("--seconds", campaign.seconds, "How long to search (default 30)");
  line.option("--count", campaign.count, "How many programs to try, in place of a time");
  line.option("--seed", seed, "Gives the same programs again (default: a new one)");
  line.option("--out", out, "The folder for findings (default: findings/DIALECT)");
  line.flag("--fail-fast", campaign.fail_fast, "Stop at the first finding");
  line.option("-j,--jobs", jobs, "Programs at once (default: one for each processor)");
  line.flag("--json", json, "Print the findings and the coverage as JSON");
  const PolicyOptions policy(line, PolicyOptions::Seed::Fixed);
  line.parse();
  if (jobs < 0) throw Undecided("--jobs cannot be negative");
  if (campaign.count == 0U) throw Undecided("--count must be above 0");
  if (campaign.seconds && !(campaign.seconds > 0)) throw Undecided("--seconds must be above 0");
  if (!campaign.seconds && !campaign.count) campaign.seconds = kDefaultSeconds;
  campaign.syllabus.dialect = dialect_named(dialect).value();
  campaign.syllabus.kinds = kinds_named(only);
  campaign.seed = seed ? *seed : std::random_device()() % 1'000'000;
  campaign.jobs = jobs;
  campaign.out = out.empty() ? "findings/" + dialect : out;
  if (std::filesystem::exists(campaign.out) && !std::filesystem::is_directory(campaign.out)) {
    throw Undecided("--out must name a folder, and {} is not one", campaign.out.string());
  }
  campaign.reducing.judging.policy = policy.policy();
  // The compiler itself runs unconfined, so its C needs no more than the layers that exist.
  campaign.reducing.judging.policy.no_sandbox = true;
  campaign.on_progress = progress_on_stderr();

  unwind_on_interrupt();
  const fuzz::Tally tally = campaign.run(command_compiler(compiler));
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\x1b[K");
  fmt::print("{}", json ? fuzz::summary_json(campaign, tally)
                        : fuzz::summary_text(campaign, tally, use_colour(STDOUT_FILENO)));
  if (tally.findings.empty())
    return tally.undecided > 0 || tally.interrupted ? kExitError : kExitPass;
  const Policy& used = campaign.reducing.judging.policy;
  fmt::print(stderr, "rerun: uir-oracle grade --compiler {} --dialect {} --suite {}{}\n",
             shell_word(compiler), dialect, shell_word(campaign.out.string()),
             used.rules == Rules::Strict ? "" : " --rules course");
  return kExitFail;
}

}  // namespace uir::cli
