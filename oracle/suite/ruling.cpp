#include "suite/ruling.hpp"

#include <algorithm>
#include <array>

#include "eval/eval.hpp"
#include "grade/kernel_checks.hpp"
#include "official/test_file.hpp"

namespace uir {
namespace {

Ruling rule_by_compile(const Test& test, const JudgeOptions& options) {
  TestFileResult result =
      judge_test_file(test.name + ".uir", test.text, test.week, load_options(test, options));
  constexpr std::array kByVerdict{Expectation::Pass, Expectation::AssertFail, Expectation::Invalid,
                                  Expectation::OverBudget};
  return {kByVerdict[static_cast<size_t>(result.verdict)], "", std::move(result.diagnostics)};
}

}  // namespace

LoadOptions load_options(const Test& test, const JudgeOptions& options) {
  const auto data = [&test, download = options.download](
                        const DataRequest& request) -> std::optional<std::vector<std::byte>> {
    if (const auto file = test.files.find(request.url); file != test.files.end()) {
      const std::span bytes = std::as_bytes(std::span(file->second));
      return std::vector(bytes.begin(), bytes.end());
    }
    if (!request.url.starts_with("https://")) return std::nullopt;
    if (!download) throw Undecided("the test needs {}, and nothing is fetched here", request.url);
    return download(request);
  };
  return {.dialect = test.dialect, .limits = options.limits, .data = data};
}

Program load_test(const Test& test, const JudgeOptions& options) {
  return load_program(Source(test.name + ".uir", test.text), load_options(test, options));
}

Ruling rule_on_run(const Test& test, const JudgeOptions& options) {
  if (test.official_contract()) return rule_by_compile(test, options);
  try {
    const AssertsResult result =
        run_asserts(load_test(test, options), {.threads = options.policy.threads});
    if (result.status == AssertsResult::Status::Passed) return {};
    if (result.status == AssertsResult::Status::RunTimeError)
      throw InvalidProgram(result.diagnostic);
    return {Expectation::AssertFail, result.name, {result.diagnostic}};
  } catch (InvalidProgram& invalid) {
    return {Expectation::Invalid, "", std::move(invalid.diagnostics)};
  }
}

uint64_t allowed_bytes(const Test& test, const Header& header, const Program& program,
                       size_t size) {
  constexpr uint64_t kRoom = 4;
  if (header.max_bytes) return *header.max_bytes;
  if (!test.roomy || size <= kCourseBytes) return kCourseBytes;
  return std::max(kCourseBytes,
                  kRoom * render_kernel(program, header.kind == TestKind::Cuda).size());
}

}  // namespace uir
