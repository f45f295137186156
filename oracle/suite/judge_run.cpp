#include <fmt/format.h>

#include "base/text.hpp"
#include "official/test_file.hpp"
#include "report/excerpts.hpp"
#include "suite/hearing.hpp"
#include "suite/ruling.hpp"

namespace uir {
namespace {

constexpr size_t kMostNamed = 80;

/// The asserts that standard error names; more than two are no more wrong than two.
std::vector<std::string> named_asserts(const Answer& answer) {
  constexpr std::string_view kPrefix = "assert failed: %";
  constexpr std::string_view kNameCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  std::vector<std::string> names;
  for (std::string_view rest = answer.outcome.err; !rest.empty() && names.size() < 2;) {
    const std::string_view line = take_line(rest);
    if (line.starts_with(kPrefix) && line.size() > kPrefix.size() &&
        line.find_first_not_of(kNameCharacters, kPrefix.size()) == std::string_view::npos) {
      names.emplace_back(line.substr(kPrefix.size()));
    }
  }
  return names;
}

/// The compiler exited with 1.
std::optional<Fault> judge_assert_failure(const std::vector<std::string>& names,
                                          const Ruling& ruling) {
  if (names.empty()) {
    return Fault{"crash",
                 "the compiler exited with 1, but no line of its standard error is exactly "
                 "`assert failed: %name`"};
  }
  const std::string named = clipped(names[0], kMostNamed);
  if (ruling.outcome == Expectation::Pass) {
    return Fault{"false-failure",
                 fmt::format("the compiler says that %{} fails, but it holds", named)};
  }
  if (ruling.outcome == Expectation::Invalid) {
    return Fault{
        "accepts-invalid/" + ruling.diagnostics.front().code,
        fmt::format("the compiler says that %{} fails, but the program is invalid", named)};
  }
  if (names.size() > 1) {
    return Fault{"wrong-assert", "the compiler printed more than one `assert failed:` line"};
  }
  if (names[0] == ruling.failed_assert) return std::nullopt;
  return Fault{"wrong-assert", fmt::format("the compiler names %{}, but the first to fail is %{}",
                                           named, ruling.failed_assert)};
}

std::optional<Fault> judge_exit(Hearing& hearing, const Ruling& ruling) {
  const Answer answer = hearing.ask("run");
  if (answer.misconduct) return answer.misconduct;
  const int exit = answer.outcome.code;
  const std::vector<std::string> names = named_asserts(answer);
  hearing.note_gist(fmt::format("{} {}", exit, fmt::join(names, " ")));
  if (exit == 1) return judge_assert_failure(names, ruling);
  if (ruling.outcome == Expectation::Invalid)
    return hearing.demand_refusal(answer, ruling.diagnostics);
  if (exit != 0) return unexpected_exit(answer);
  if (ruling.outcome == Expectation::Pass) return std::nullopt;
  return Fault{"missed-failure",
               fmt::format("the compiler exited with 0, but %{} fails", ruling.failed_assert)};
}

/// The official verdicts are in the order of the expectations.
std::string_view verdict_word(Expectation outcome) {
  return name_of(static_cast<TestVerdict>(outcome));
}

/// Nothing unless exactly one line is `VERDICT path`.
std::optional<Expectation> printed_verdict(const Answer& answer) {
  const std::string out = decode_text(answer.outcome.out);
  std::optional<Expectation> printed;
  for (std::string_view rest = out; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (!line.ends_with(answer.file)) continue;
    for (const Expectation outcome : {Expectation::Pass, Expectation::AssertFail,
                                      Expectation::Invalid, Expectation::OverBudget}) {
      if (line != fmt::format("{} {}", verdict_word(outcome), answer.file)) continue;
      if (printed) return std::nullopt;
      printed = outcome;
    }
  }
  return printed;
}

std::string cause_of_verdict(Expectation printed, const Ruling& ruling) {
  if (ruling.outcome == Expectation::OverBudget || printed == Expectation::OverBudget)
    return "budget";
  if (ruling.outcome == Expectation::Invalid)
    return "accepts-invalid/" + ruling.diagnostics.at(0).code;
  if (printed == Expectation::Invalid) return "rejects-valid";
  return printed == Expectation::Pass ? "missed-failure" : "false-failure";
}

/// From week 2, `render` must also refuse a rejected test, unless only a test rule is broken.
std::optional<Fault> judge_rendering_of_rejected(Hearing& hearing) {
  try {
    load_test(hearing.test(), hearing.options());
    return std::nullopt;
  } catch (const InvalidProgram& invalid) {
    const Answer answer = hearing.ask("render");
    if (answer.misconduct || answer.outcome.exited_with(2)) return answer.misconduct;
    return Fault{"renders-invalid/" + invalid.diagnostics.front().code,
                 fmt::format("REJECTED is right, but then `render` {}, where it must exit with 2",
                             answer.outcome.describe())};
  }
}

std::optional<Fault> judge_verdict(Hearing& hearing, const Ruling& ruling) {
  const Answer answer = hearing.ask("");
  if (answer.misconduct) return answer.misconduct;
  if (!answer.outcome.exited_with(0)) {
    return Fault{"crash", fmt::format("the compiler {}, where any verdict must exit with 0",
                                      answer.outcome.describe())};
  }
  const std::optional<Expectation> printed = printed_verdict(answer);
  if (!printed) {
    const std::string& out = answer.outcome.out;
    return Fault{"no-verdict", "the compiler must print exactly one line `VERDICT path`",
                 out.empty() ? "it printed nothing" : "it printed:\n" + tail_of(out, 5, 500)};
  }
  hearing.note_gist(verdict_word(*printed));
  if (printed != ruling.outcome) {
    return Fault{cause_of_verdict(*printed, ruling),
                 fmt::format("the compiler says {}, and the verdict is {}", verdict_word(*printed),
                             verdict_word(ruling.outcome))};
  }
  if (printed != Expectation::Invalid || hearing.test().week < 2) return std::nullopt;
  return judge_rendering_of_rejected(hearing);
}

}  // namespace

std::optional<Fault> judge_run(Hearing& hearing) {
  const Ruling ruling = rule_on_run(hearing.test(), hearing.options());
  std::optional<Fault> fault =
      (hearing.test().official_contract() ? judge_verdict : judge_exit)(hearing, ruling);
  if (fault && fault->detail.empty()) fault->detail = hearing.show(ruling.diagnostics);
  return fault;
}

}  // namespace uir
