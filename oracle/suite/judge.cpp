#include "suite/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "grade/findings.hpp"
#include "grade/kernel_checks.hpp"
#include "report/excerpts.hpp"
#include "sandbox/process.hpp"
#include "suite/cache.hpp"
#include "suite/hearing.hpp"
#include "suite/ruling.hpp"
#include "suite/simplification.hpp"

namespace uir {
namespace {

constexpr size_t kMostMessage = 400;
constexpr size_t kMostDetail = 6000;

/// A stray Latin-1 letter in a comment does no harm, so a little malformed UTF-8 is let through.
bool is_text(std::string_view bytes) {
  size_t malformed = 0;
  for (std::string_view rest = bytes; !rest.empty();) {
    const Character character = first_character(rest);
    malformed += character.well_formed && character.code != 0 ? 0 : 1;
    rest.remove_prefix(character.length);
  }
  return malformed * 10 <= bytes.size();
}

std::optional<Fault> judge_kernel(Hearing& hearing, const Program& program, const std::string& c) {
  const Header& header = hearing.header();
  KernelTerms terms{hearing.options().policy, header, header.kind == TestKind::Cuda};
  terms.header.max_bytes = allowed_bytes(hearing.test(), header, program, c.size());
  BuffersResult expected;
  if (!header.threshold) expected = final_buffers(program, {.threads = terms.policy.threads});
  if (expected.error) {
    throw Undecided("a render test may not have a run-time error: {}", expected.error->message);
  }
  Report report;
  check_kernel(program, std::move(expected), c, terms, report);
  hearing.result().checks = report.checks;
  hearing.result().compiler_version = report.compiler_version;
  const Check* failure = report.first_failure();
  if (failure == nullptr) return std::nullopt;
  return Fault{failure->name + (failure->cause.empty() ? "" : "/" + failure->cause),
               failure->name + ": " + failure->message};
}

/// For the subcommands that print a program: `simplify`, `render` and `render-cuda`.
std::optional<Fault> judge_output(Hearing& hearing, const Answer& answer) {
  const TestKind kind = *hearing.header().kind;
  std::optional<Program> program;
  try {
    program = load_test(hearing.test(), hearing.options());
    if (kind == TestKind::Cuda) require_kernel_form(*program);
  } catch (const InvalidProgram& invalid) {
    return hearing.demand_refusal(answer, invalid.diagnostics);
  }
  if (!answer.outcome.exited_with(0)) return unexpected_exit(answer);
  const std::string output = decode_text(answer.outcome.out);
  if (output.find_first_not_of(" \t\r\n") == std::string::npos) {
    return Fault{"no-output", "the compiler exited with 0 and printed nothing"};
  }
  if (!is_text(output)) return Fault{"not-text", "the compiler printed bytes that are not text"};
  return (kind == TestKind::Simplify ? judge_simplification : judge_kernel)(hearing, *program,
                                                                            output);
}

void settle(TestResult& result, const std::optional<Fault>& fault) {
  if (!fault) return;
  result.verdict = Verdict::Fail;
  result.cause = fault->cause;
  std::string_view message = fault->message;
  result.message = clipped(take_line(message), kMostMessage);
  result.detail = clipped(fault->detail, kMostDetail);
}

void hear_translation(Hearing& hearing, const Test& original) {
  TestResult& result = hearing.result();
  const Answer answer = hearing.ask(name_of(result.kind));
  if (answer.misconduct) {
    settle(result, answer.misconduct);
    return;
  }
  hearing.note_gist(fmt::format("{} {}", answer.outcome.code, answer.outcome.out));
  const bool cacheable = answer.outcome.exited_with(0) && !hearing.header().speed;
  const VerdictCache* cache = cacheable ? hearing.options().cache : nullptr;
  std::string key;
  if (cache != nullptr) {
    key = VerdictCache::key(original, hearing.options(), answer.outcome.out);
    if (std::optional<TestResult> known = cache->find(key)) {
      known->stderr_tail = std::move(result.stderr_tail);
      known->cached = true;
      result = std::move(*known);
      return;
    }
  }
  settle(result, judge_output(hearing, answer));
  if (cache != nullptr && std::ranges::none_of(result.checks, ran_out_of_time))
    cache->store(key, result);
}

}  // namespace

TestResult judge(const Test& test, const Compiler& compiler, const JudgeOptions& options) {
  TestResult result{.name = printable(test.name),
                    .week = test.week,
                    .topic = printable(test.topic()),
                    .size = test.text.size()};
  try {
    Hearing hearing(test, compiler, options, result);
    if (const std::string fault = hearing.header().fault(); !fault.empty()) {
      throw Undecided("the test is broken: {}", fault);
    }
    result.kind = *hearing.header().kind;
    if (result.kind == TestKind::Run) {
      settle(result, judge_run(hearing));
    } else {
      hear_translation(hearing, test);
    }
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    settle(result, Fault{"undecided", error_text(error)});
    result.verdict = Verdict::Error;
  }
  if (result.verdict == Verdict::Pass) result.stderr_tail.clear();
  return result;
}

}  // namespace uir
