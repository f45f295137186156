#include "suite/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "grade/timed.hpp"
#include "sandbox/process.hpp"
#include "suite/cache.hpp"
#include "suite/folder.hpp"
#include "suite/last_failures.hpp"
#include "suite/progress.hpp"
#include "suite/saving.hpp"

namespace uir {
namespace {

namespace fs = std::filesystem;

constexpr double kSecondsBetweenUpdates = 0.25;

/// A platform's container may name no home. Then nothing is remembered.
std::optional<fs::path> memory_folder() {
  try {
    return cache_folder();
  } catch (const Undecided&) {
    return std::nullopt;
  }
}

class Sitting {
 public:
  explicit Sitting(const Session& session)
      : session_(session),
        compiler_(command_compiler(session.compiler)),
        suite_(session.suite.empty() ? installed_suite() : fs::path(session.suite)),
        tests_(select_tests()) {}

  Grading grade() {
    std::optional<LastFailures> last;
    std::optional<VerdictCache> cache;
    if (memory_)
      last.emplace(*memory_ / "failed", suite_, session_.dialect.value_or(Dialect::Draft));
    if (memory_ && !session_.no_cache) cache.emplace(*memory_ / "verdicts");
    if (session_.only_failed) {
      std::erase_if(tests_, [&](const Test& test) { return !last || !last->contains(test.name); });
    }
    Grading grading = run(cache ? &*cache : nullptr);
    require_started(grading);
    if (last) last->update(grading.tests);
    if (tests_.empty()) grading.notices.emplace_back("no selected test failed last time");
    add_commands(grading);
    hide(grading);
    return grading;
  }

 private:
  std::vector<Test> select_tests() const {
    Selection selection{
        .dialect = session_.dialect, .name_parts = session_.name_parts, .limits = session_.limits};
    if (session_.weeks) selection.weeks = parse_weeks(*session_.weeks);
    std::vector<Test> tests = load_suite(suite_, selection);
    if (!tests.empty()) return tests;
    const bool narrowed = session_.weeks || !session_.name_parts.empty();
    throw Undecided("{} has no test{}", suite_.string(),
                    narrowed ? " that --week and -k select" : "");
  }

  Grading run(const VerdictCache* cache) const {
    if (session_.jobs < 0) throw Undecided("--jobs cannot be negative");
    GradeOptions options{
        {session_.policy, session_.limits, session_.download, cache, session_.keep},
        static_cast<unsigned>(session_.jobs),
        session_.fail_fast};
    // The compiler itself runs unconfined, so its C needs no more than the layers that exist.
    options.judging.policy.no_sandbox = true;

    ProgressBar bar(tests_.size());
    Grading so_far{
        .compiler = session_.compiler, .policy = session_.policy, .not_run = tests_.size()};
    std::optional<Stopwatch> since_update;
    const auto update = [&] {
      if (since_update && since_update->seconds() < kSecondsBetweenUpdates) return;
      Grading shown = so_far;
      // Or a constant answer could earn its points by stalling until the platform gives up.
      withhold_suspect_answers(shown.tests, session_.policy.rules);
      hide(shown);
      session_.on_progress(shown);
      since_update.emplace();
    };
    if (session_.on_progress) update();
    options.on_result = [&](const TestResult& result) {
      bar.advance(result);
      if (!session_.on_progress) return;
      so_far.tests.push_back(result);
      --so_far.not_run;
      update();
    };
    return grade_tests(tests_, compiler_, options);
  }

  static void require_started(const Grading& grading) {
    const auto unstarted = std::ranges::find(grading.tests, kNotStarted, &TestResult::cause);
    const bool never = std::ranges::all_of(grading.tests, [](const TestResult& result) {
      return result.cause == kNotStarted || result.verdict == Verdict::Error;
    });
    if (never && unstarted != grading.tests.end()) throw Undecided("{}", unstarted->message);
  }

  /// The options that a verdict depends on, where they are not the defaults.
  std::string common_options(std::optional<Dialect> dialect) const {
    std::string text = " --compiler " + shell_word(session_.compiler);
    if (dialect) text += fmt::format(" --dialect {}", name_of(*dialect));
    if (session_.policy.rules != Rules::Strict) text += " --rules course";
    return text;
  }

  /// A derived test has no file until somebody needs one.
  std::optional<fs::path> file_of(const Test& test) const {
    if (!test.path.empty()) return test.path;
    if (!memory_) return std::nullopt;
    const fs::path folder = *memory_ / "derived" / name_of(test.dialect) / test.name;
    std::optional<fs::path> file;
    try_to_save([&] { fs::create_directories(folder), file = write_case(folder, test); });
    return file;
  }

  void add_commands(Grading& grading) const {
    std::string rerun = "uir-oracle grade" + common_options(session_.dialect);
    if (!session_.suite.empty()) rerun += " --suite " + shell_word(session_.suite);
    if (session_.policy.seed != kDefaultSeed)
      rerun += fmt::format(" --seed {}", session_.policy.seed);
    if (session_.policy.seconds) rerun += fmt::format(" --time {}", *session_.policy.seconds);
    // Results are in the order of the tests, less those that were not run.
    auto test = tests_.begin();
    for (TestResult& result : grading.tests) {
      while (printable(test->name) != result.name) ++test;
      if (result.verdict == Verdict::Pass) continue;
      result.rerun = rerun + " -k " + shell_word(test->name + ".uir");
      const auto file = result.verdict == Verdict::Fail ? file_of(*test) : std::nullopt;
      if (!file) continue;
      const auto dialect = test->official_contract() ? std::optional(test->dialect) : std::nullopt;
      result.reduce = fmt::format("uir-oracle reduce{} {}", common_options(dialect),
                                  shell_word(file->string()));
    }
  }

  void hide(Grading& grading) const {
    size_t hidden = 0;
    for (TestResult& result : grading.tests) {
      if (!name_matches(result.name, session_.hidden_parts)) continue;
      const bool passed = result.verdict == Verdict::Pass;
      result = {.name = fmt::format("hidden test {}", ++hidden),
                .verdict = result.verdict,
                .cause = passed ? "" : "hidden",
                .message = passed ? "" : "the details of a hidden test are not shown",
                .withheld = result.withheld};
    }
  }

  const Session& session_;
  Compiler compiler_;
  fs::path suite_;
  std::vector<Test> tests_;
  std::optional<fs::path> memory_ = memory_folder();
};

}  // namespace

Grading Session::grade() const {
  const Stopwatch stopwatch;
  Grading grading{.dialect = dialect.value_or(Dialect::Draft), .policy = policy};
  try {
    grading = Sitting(*this).grade();
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    grading.error = error_text(error);
  }
  grading.compiler = compiler;
  grading.seconds = stopwatch.seconds();
  return grading;
}

}  // namespace uir
