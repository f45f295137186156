#include "grade/kernel_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emit/render.hpp"
#include "grade/findings.hpp"
#include "grade/inputs.hpp"
#include "grade/mismatch.hpp"
#include "grade/targets.hpp"
#include "grade/timed.hpp"
#include "lower/kernel_form.hpp"

namespace uir {
namespace {

cc::Options build_options(const KernelTerms& terms, bool allows_loops) {
  return {.language = terms.cuda ? cc::Language::Cuda : cc::Language::C,
          .strict = terms.policy.rules == Rules::Strict,
          .allows_loops = allows_loops,
          .timed = terms.header.speed.has_value(),
          .require_sandbox = !terms.ours && !terms.policy.no_sandbox,
          .seconds = terms.policy.seconds.value_or(terms.header.seconds)};
}

Check skipped_row(std::string_view name, std::string_view why) {
  return {std::string(name), Status::Skipped, std::string(why)};
}

Check check_size(std::string_view c, const KernelTerms& terms) {
  if (terms.header.speed) return skipped_row("size", "a speed test has no limit");
  // A CRLF counts as the one byte that it would be in the clean file.
  size_t bytes = c.size();
  for (size_t at = c.find("\r\n"); at != std::string_view::npos; at = c.find("\r\n", at + 2))
    --bytes;
  const uint64_t most = terms.header.max_bytes.value_or(kCourseBytes);
  const Status over = terms.ours ? Status::Advice : Status::Fail;
  return {"size", bytes <= most ? Status::Pass : over,
          fmt::format("{} bytes, where {} are allowed", bytes, most)};
}

bool was_reached(cc::Check check, bool built, bool returned) {
  if (check == cc::Check::Loops || check == cc::Check::Compile) return true;
  return check == cc::Check::Bounds || check == cc::Check::Uninitialized ? returned : built;
}

std::string_view why_not_reached(bool built) {
  return built ? "the kernel did not return" : "it does not build";
}

void add_build_rows(const Contender& contender, const cc::Options& options, const cc::Run& run,
                    Report& report) {
  std::vector<cc::Finding> findings = contender.build.findings();
  findings.insert(findings.end(), run.findings.begin(), run.findings.end());
  const bool built = contender.build.built();
  for (const cc::Check check : cc::checks_for(options)) {
    Check row = row_of(check, findings, contender.c);
    if (row.status == Status::Pass && !was_reached(check, built, run.buffers.has_value())) {
      row = skipped_row(row.name, why_not_reached(built));
    } else if (check == cc::Check::Execute && contender.terms.cuda) {
      row.message += cc::uses_gpu() ? " (on the GPU)" : " (in the emulator)";
    }
    report.checks.push_back(std::move(row));
  }
}

Check bits_row(const Contender& contender, const Trial& trial) {
  if (!trial.run.buffers) return skipped_row("bits", why_not_reached(contender.build.built()));
  const std::optional<Threshold>& threshold = contender.terms.header.threshold;
  return threshold ? check_threshold(*threshold, *trial.run.buffers)
                   : compare_bits(contender, trial);
}

void add_inputs_row(const Contender& contender, const Trial& own, bool right, Report& report) {
  std::string_view obstacle;
  if (own.initial.empty()) obstacle = "the program has no buffers";
  if (contender.terms.header.threshold)
    obstacle = "a `render check` test holds for its own data only";
  if (!right) obstacle = "the kernel is already wrong on the program's own data";
  if (!obstacle.empty()) {
    report.checks.push_back(skipped_row("inputs", obstacle));
    return;
  }
  report.seed = contender.terms.policy.seed;
  InputsResult result = timed(report, "inputs", [&] { return check_inputs(contender, own); });
  for (Check& row : report.checks) {
    if (result.broken_rule && row.name == result.broken_rule->name) row = *result.broken_rule;
  }
  report.checks.push_back(std::move(result.row));
}

}  // namespace

void require_kernel_form(const Program& program) {
  if (auto reason = outside_kernel_form(program)) throw InvalidProgram(std::move(*reason));
}

std::string render_kernel(const Program& program, bool cuda) {
  if (!cuda) return render_c(program);
  require_kernel_form(program);
  return render_cuda(program).value();
}

void prepare_for_kernel(const KernelTerms& terms) { cc::start_early(build_options(terms, true)); }

void check_kernel(const Program& program, BuffersResult expected, const std::string& c,
                  const KernelTerms& terms, Report& report) {
  report.checks.push_back(check_size(c, terms));
  Trial own{.initial = program.initial_buffers(), .expected = std::move(expected)};
  const cc::Options options = build_options(terms, program.allows_loops());
  cc::Build build =
      timed(report, "compile", [&] { return cc::Build(c, own.initial.size(), options); });
  report.compiler_version = cc::compiler_version();
  if (build.built()) own.run = timed(report, "execute", [&] { return build.run(own.initial); });

  const Contender contender{program, c, build, terms};
  add_build_rows(contender, options, own.run, report);
  report.checks.push_back(timed(report, "compare", [&] { return bits_row(contender, own); }));
  if (terms.attach) report.buffers = windows_on(own);

  const bool right_bits = report.checks.back().status == Status::Pass;
  if (options.strict) add_inputs_row(contender, own, right_bits && !first_fault(own.run), report);
  if (!right_bits) return;
  const Header& header = terms.header;
  if (header.copy_bytes) report.checks.push_back(check_copies(*header.copy_bytes, own));
  if (header.speed) {
    report.checks.push_back(
        timed(report, "speed", [&] { return check_speed(*header.speed, contender, own); }));
  }
}

}  // namespace uir
