#include "suite/lint.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "grade/kernel_checks.hpp"
#include "grade/targets.hpp"
#include "simplify/simplify.hpp"
#include "suite/ruling.hpp"
#include "suite/simplification.hpp"

namespace uir {
namespace {

class Linter {
 public:
  Linter(const Test& test, const JudgeOptions& options)
      : test_(test), options_(options), header_(test.header()) {}

  std::vector<Remark> remarks() && {
    for (const std::string& line : header_.malformed) {
      remarks_.push_back({Remark::Weight::Fault, fmt::format("`{}` is not a header", line)});
    }
    if (const std::string fault = header_.fault(); !fault.empty()) {
      remarks_.push_back({Remark::Weight::Fault, fault});
      return remarks_;
    }
    try {
      hold_against(header_.kind == TestKind::Run ? rule_on_run(test_, options_)
                                                 : rule_on_program());
    } catch (const std::exception& error) {
      remarks_.push_back({Remark::Weight::Unknown, error_text(error)});
    }
    return remarks_;
  }

 private:
  void hold_against(const Ruling& ruling) {
    const bool any = !ruling.diagnostics.empty();
    const std::string code = any ? ruling.diagnostics.front().code : "none";
    const std::string detail =
        any ? format_diagnostic(ruling.diagnostics.front(), test_.name + ".uir", false) : "";
    const Expectation expected =
        header_.expect.value_or(header_.rule.empty() ? Expectation::Pass : Expectation::Invalid);
    if (expected != ruling.outcome) {
      remarks_.push_back({Remark::Weight::Fault,
                          fmt::format("it expects `{}`, and the oracle says `{}`",
                                      name_of(expected), name_of(ruling.outcome)),
                          detail});
    } else if (!header_.rule.empty() && header_.rule != code) {
      remarks_.push_back(
          {Remark::Weight::Fault,
           fmt::format("it names the rule `{}`, and the oracle names `{}`", header_.rule, code),
           detail});
    }
  }

  Ruling rule_on_program() {
    try {
      const Program program = load_test(test_, options_);
      if (header_.kind == TestKind::Simplify) {
        lint_simplification(program);
      } else {
        lint_rendering(program);
      }
      return {};
    } catch (InvalidProgram& invalid) {
      return {Expectation::Invalid, "", std::move(invalid.diagnostics)};
    }
  }

  void lint_simplification(const Program& program) {
    const uint64_t ops =
        count_ops(Source("simplified", simplify(program)), test_.dialect, options_.limits);
    if (ops <= header_.max_ops) return;
    remarks_.push_back(
        {Remark::Weight::Doubt,
         fmt::format("max_ops is {}, and our simplifier needs {}", header_.max_ops, ops)});
  }

  void lint_rendering(const Program& program) {
    const size_t size = render_kernel(program, header_.kind == TestKind::Cuda).size();
    const uint64_t most = allowed_bytes(test_, header_, program, size);
    if (size > most && !header_.speed) {
      remarks_.push_back(
          {Remark::Weight::Doubt,
           fmt::format("it allows {} bytes, and our own rendering has {}", most, size)});
    }
    const BuffersResult result = final_buffers(program, {.threads = options_.policy.threads});
    if (result.error) {
      remarks_.push_back({Remark::Weight::Fault, "a render test may not have a run-time error",
                          format_diagnostic(*result.error, test_.name + ".uir", false)});
    } else if (header_.threshold) {
      const Check reached = check_threshold(*header_.threshold, result.buffers);
      if (reached.status == Status::Pass) return;
      remarks_.push_back(
          {Remark::Weight::Fault, "the program itself falls short: " + reached.message});
    }
  }

  const Test& test_;
  const JudgeOptions& options_;
  Header header_;
  std::vector<Remark> remarks_;
};

}  // namespace

std::vector<Remark> lint(const Test& test, const JudgeOptions& options) {
  return Linter(test, options).remarks();
}

std::vector<Remark> lint_weeks(std::span<const Test> tests) {
  std::map<std::optional<int>, std::set<Expectation>> expectations;
  for (const Test& test : tests) {
    const Header header = test.header();
    if (header.kind == TestKind::Run) expectations[test.week].insert(header.expect.value());
  }
  std::vector<Remark> remarks;
  for (const auto& [week, seen] : expectations) {
    if (seen.size() > 1) continue;
    remarks.push_back(
        {Remark::Weight::Doubt,
         fmt::format("every run test{} expects `{}`, so a constant answer passes them",
                     week ? fmt::format(" of week {}", *week) : "", name_of(*seen.begin()))});
  }
  return remarks;
}

}  // namespace uir
