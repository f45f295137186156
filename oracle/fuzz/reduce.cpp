#include "fuzz/reduce.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "fuzz/trials.hpp"
#include "sandbox/process.hpp"

namespace uir::fuzz {
namespace {

using Status = Reduced::Status;

/// A file without a header may be meant for any subcommand.
std::vector<Test> readings_of(const Test& test, const JudgeOptions& options) {
  const Source source(test.name, test.text);
  if (read_header(source).kind) return {test};
  std::vector<Test> readings;
  for (const TestKind kind : {TestKind::Run, TestKind::Render}) {
    Test& reading = readings.emplace_back(test);
    // The official course's run tests have none, and their size matters.
    if (kind == TestKind::Run && test.official_contract()) continue;
    if (kind == TestKind::Render && source.text().find("buffer") == std::string::npos) {
      readings.pop_back();
      continue;
    }
    reading.text = header_lines(kind, standing_of(test, kind, options), 0) + source.text();
  }
  if (source.text().find("%out") != std::string::npos &&
      source.text().find("param") != std::string::npos) {
    readings.emplace_back(test).text = header_lines(TestKind::Simplify, {}, 1000) + source.text();
  }
  return readings;
}

/// Judges the test again, for as long as its result stays and time allows.
void confirm(Reduced& reduced, const Compiler& compiler, const ReduceOptions& options, int runs) {
  const Stopwatch stopwatch;
  for (int run = 0; run < runs && stopwatch.seconds() < options.seconds / 8; ++run) {
    TestResult again = judge(reduced.test, compiler, options.judging);
    if (again.verdict == Verdict::Error || manner_of(again) == manner_of(reduced.result)) continue;
    const auto outcome = [](const TestResult& result) {
      return result.verdict == Verdict::Pass ? "passed"
                                             : fmt::format("failed with {}", result.cause);
    };
    reduced.status = Status::Flaky;
    reduced.message = fmt::format(
        "the compiler fails on this program only sometimes, so it cannot be reduced: it {}, and "
        "then {}",
        outcome(reduced.result), outcome(again));
    if (again.verdict == Verdict::Fail) reduced.result = std::move(again);
    return;
  }
}

Reduced first_look(const Test& test, const Compiler& compiler, const ReduceOptions& options) {
  Reduced reduced{.test = test, .result = judge(test, compiler, options.judging)};
  if (reduced.result.verdict == Verdict::Error || reduced.result.cause == kNotStarted) {
    reduced.status = Status::Undecided;
    reduced.message = reduced.result.message;
    return reduced;
  }
  const bool passes = reduced.result.verdict == Verdict::Pass;
  if (passes) {
    reduced.status = Status::Passes;
    reduced.message = "the compiler does not fail on this program, so there is nothing to reduce";
  }
  confirm(reduced, compiler, options, passes ? 7 : 3);
  return reduced;
}

}  // namespace

size_t count_statements(const Test& test) {
  size_t count = 0;
  read_statements(
      Source(test.name, test.text), test.dialect, {}, [&](const Statement& /*read*/) { ++count; },
      [&](const Diagnostic& /*error*/, Span /*name*/) { ++count; });
  return count;
}

Reduced reduce(const Test& test, const Compiler& compiler, const ReduceOptions& options) {
  Reduced reduced{.status = Status::Undecided};
  for (const Test& reading : readings_of(test, options.judging)) {
    Reduced look = first_look(reading, compiler, options);
    if (look.status == Status::Undecided && reduced.status == Status::Passes) continue;
    reduced = std::move(look);
    if (reduced.status != Status::Passes) break;
  }
  if (reduced.status != Status::Fails) return reduced;

  Trials trials(reduced, compiler, options);
  std::string cut_short;
  try {
    if (!shrink_statements(trials)) {
      shrink_lines(trials);
      shrink_statements(trials);
    }
    if (trials.out_of_time()) cut_short = " before the time ran out";
    confirm(reduced, compiler, options, 3);
  } catch (const sandbox::Interrupted&) {
    reduced.interrupted = true;
    cut_short = " before it was interrupted";
  }
  if (reduced.status != Status::Fails) return reduced;
  std::erase_if(reduced.test.files, [&](const auto& file) {
    return decode_text(reduced.test.text).find(file.first) == std::string::npos;
  });
  reduced.message =
      fmt::format("reduced from {} to {}{}", counted(count_statements(test), "statement"),
                  count_statements(reduced.test), cut_short);
  return reduced;
}

}  // namespace uir::fuzz
