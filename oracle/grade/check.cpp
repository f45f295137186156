#include "grade/check.hpp"

#include "base/text.hpp"
#include "base/version.hpp"
#include "grade/findings.hpp"
#include "grade/kernel_checks.hpp"
#include "grade/timed.hpp"
#include "syntax/statement.hpp"

namespace uir {
namespace {

KernelTerms terms_for(const Program& program, const CheckOptions& options) {
  const Header header = read_header(program.source);
  KernelTerms terms{.policy = options.policy,
                    .header = header,
                    .cuda = options.cuda,
                    .ours = !options.c,
                    .attach = options.attach};
  // A header's goals are for a student's kernel. Ours is there to be compared with the evaluator.
  if (terms.ours) terms.header = {.seconds = header.seconds, .max_bytes = header.max_bytes};
  return terms;
}

/// `advisory` is for when the question is the C, which ignores asserts.
void check_asserts(const Program& program, const EvalOptions& options, bool advisory,
                   Report& report) {
  AssertsResult result = timed(report, "asserts", [&] { return run_asserts(program, options); });
  Check& row = report.checks.emplace_back(Check{.name = "asserts"});
  if (result.status == AssertsResult::Status::Passed) {
    const size_t count = program.schedule.asserts.size();
    row.message = count == 0 ? "the program has none" : counted(count, "assert") + " held";
    return;
  }
  const bool failed = result.status == AssertsResult::Status::Failed;
  row.status = advisory ? Status::Advice : Status::Fail;
  row.message = (failed ? "assert failed: %" : "a run-time error under %") + result.name;
  if (advisory) result.diagnostic.severity = Severity::Warning;
  if (!advisory) report.verdict = failed ? Verdict::Fail : Verdict::Invalid;
  report.diagnostics.push_back(std::move(result.diagnostic));
}

/// If our own C breaks a rule, the fault is ours and the program is not to blame.
void blame_ourselves(const Check& row) {
  if (ran_out_of_time(row)) {
    throw Undecided("our own C passed the limit on time in `{}`: raise it with --time", row.name);
  }
  throw Undecided("our own C failed `{}`, which is a limit or a bug of uir-oracle", row.name);
}

void check_c(const Program& program, const CheckOptions& options, const KernelTerms& terms,
             Checked& checked) {
  Report& report = checked.report;
  BuffersResult expected = timed(report, "evaluate", [&] {
    return final_buffers(program, {.threads = options.policy.threads});
  });
  if (expected.error) {
    // An assert may already have met the same error.
    std::erase_if(report.diagnostics, [&](const Diagnostic& earlier) {
      return earlier.code == expected.error->code && earlier.at.line == expected.error->at.line;
    });
    throw InvalidProgram(*expected.error);
  }
  std::string ours;
  if (terms.ours || options.attach || terms.cuda) {
    ours = timed(report, "render", [&] { return render_kernel(program, terms.cuda); });
  }
  if (options.attach) report.our_c = ours;
  if (terms.ours) checked.c = std::move(ours);

  const size_t earlier_rows = report.checks.size();
  check_kernel(program, std::move(expected), checked.c, terms, report);
  for (const Check& row : std::span(report.checks).subspan(earlier_rows)) {
    if (row.status != Status::Fail) continue;
    if (terms.ours) blame_ourselves(row);
    report.verdict = Verdict::Fail;
  }
}

void run_stages(const Source& source, const CheckOptions& options, Checked& checked) {
  Report& report = checked.report;
  report.dialect = options.load.dialect ? *options.load.dialect
                                        : declared_dialect(source).value_or(Dialect::Draft);
  const Program& program = checked.program.emplace(
      timed(report, "validate", [&] { return load_program(source, options.load); }));
  report.diagnostics = find_warnings(program);
  if (options.depth == CheckOptions::Depth::Static) return;

  const EvalOptions evaluation{.threads = options.policy.threads};
  if (options.depth == CheckOptions::Depth::Asserts) {
    check_asserts(program, evaluation, false, report);
    return;
  }
  const KernelTerms terms = terms_for(program, options);
  prepare_for_kernel(terms);
  check_asserts(program, evaluation, !terms.ours, report);
  check_c(program, options, terms, checked);
}

}  // namespace

Checked check(const Source& source, const CheckOptions& options) {
  Checked checked;
  Report& report = checked.report;
  report.rules = options.policy.rules;
  report.oracle_version = version();
  if (options.c) checked.c = decode_text(*options.c);
  try {
    run_stages(source, options, checked);
  } catch (const InvalidProgram& invalid) {
    report.verdict = Verdict::Invalid;
    report.diagnostics.insert(report.diagnostics.begin(), invalid.diagnostics.begin(),
                              invalid.diagnostics.end());
  } catch (const std::exception& error) {
    report.verdict = Verdict::Error;
    report.error = error_text(error);
  }
  return checked;
}

}  // namespace uir
