#include "cc/build.hpp"

#include <algorithm>
#include <csignal>

#include "cc/emulate.hpp"
#include "cc/gpu.hpp"
#include "cc/inspect.hpp"
#include "cc/jobs.hpp"
#include "cc/loop_words.hpp"

namespace uir::cc {
namespace {

/// Above this on its own data, a kernel is not inspected again on other data.
constexpr uint64_t kCheapAccesses = 10'000'000;
/// Nor is it after this many sets of data on which it made the very same accesses.
constexpr size_t kSameTraces = 4;

bool judges_loops(const Options& options) {
  return options.language == Language::C && !options.timed;
}
bool judges_strictly(const Options& options) {
  return options.language == Language::C && options.strict;
}

}  // namespace

std::vector<Check> checks_for(const Options& options) {
  std::vector<Check> checks;
  if (judges_loops(options)) checks.push_back(Check::Loops);
  if (judges_strictly(options)) checks.insert(checks.end(), {Check::Recursion, Check::Calls});
  checks.insert(checks.end(), {Check::Compile, Check::Execute});
  if (judges_strictly(options))
    checks.insert(checks.end(), {Check::Bounds, Check::Uninitialized, Check::Hoisting});
  return checks;
}

struct Build::State {
  bool has_fault(Check check) const {
    return std::any_of(compiled.findings.begin(), compiled.findings.end(),
                       [&](const Finding& finding) {
                         return finding.check == check && finding.weight == Weight::Fault;
                       });
  }

  void compile() {
    CompileRequest request{.source = source, .buffer_count = buffer_count};
    std::optional<Finding> loop_word;
    if (judges_loops(options)) loop_word = find_loop_word(source, options.allows_loops);
    if (judges_strictly(options)) {
      request.judge_source = true;
      request.instrumentation = Instrumentation::Accesses;
      if (judges_loops(options) && !loop_word)
        request.loops = options.allows_loops ? LoopRule::ForOnly : LoopRule::NoLoops;
    }
    compiled = compile_job(request, options);
    if (loop_word) compiled.findings.insert(compiled.findings.begin(), *loop_word);
  }

  Finding explain(const Attempt& failed, std::span<const Buffer> buffers) {
    if (failed.outcome.ending != sandbox::Ending::Signalled || failed.outcome.code == SIGSYS)
      return failed.failure();
    if (trapping.empty()) {
      trapping = compile_job({.source = source,
                              .buffer_count = buffer_count,
                              .instrumentation = Instrumentation::Traps},
                             options)
                     .instrumented;
    }
    return trapping.empty() ? failed.failure() : diagnose(failed, trapping, buffers, options);
  }

  std::vector<Finding> inspect_strictly(std::span<const Buffer> buffers, bool is_first) {
    // Code outside the file cannot be watched, nor handed the pointers that watching needs.
    if (has_fault(Check::Calls)) return skipped_inspection("the kernel uses code outside the file");
    const bool ignores_data = traces.size() == kSameTraces && traces[0] &&
                              std::equal(traces.begin() + 1, traces.end(), traces.begin());
    if (ignores_data || first_accesses > kCheapAccesses) return {};
    Inspection inspection = inspect(compiled.instrumented, buffers,
                                    is_first ? kMaxAccesses : 10 * kCheapAccesses, options);
    if (is_first) first_accesses = inspection.accesses;
    traces.push_back(inspection.clean_trace);
    std::erase_if(inspection.findings,
                  [&](const Finding& finding) { return has_fault(finding.check); });
    return inspection.findings;
  }

  Run run_c(std::span<const Buffer> buffers) {
    const bool is_first = !std::exchange(has_run, true);
    const RunRequest request{.object = compiled.object,
                             .engine = options.timed ? Engine::Timed : Engine::Plain};
    Attempt attempt = run_job(request, buffers, options.seconds, options);
    Run run{.seconds = attempt.reply.seconds};
    for (int call = 1; options.timed && is_first && call < kTimedCalls && attempt.reply.returned;
         ++call) {
      Attempt next = run_job(request, buffers, options.seconds, options);
      run.seconds = std::min(run.seconds, next.reply.seconds);
      if (!next.reply.returned) {
        attempt = std::move(next);
      } else if (const auto element = first_difference(attempt.reply, next.reply, buffers)) {
        return {.findings = {fault(Check::Execute, "race", 0,
                                   *element + " differs from one call to the next")}};
      }
    }
    if (attempt.reply.returned) {
      run.buffers = buffers_of(attempt.reply, buffers);
    } else {
      run.findings.push_back(explain(attempt, buffers));
    }
    if (!options.strict || attempt.hit_limit()) return run;
    for (Finding& finding : inspect_strictly(buffers, is_first)) {
      if (attempt.reply.returned || finding.weight == Weight::Fault)
        run.findings.push_back(finding);
      if (finding.check == Check::Execute) run.buffers.reset();
    }
    return run;
  }

  std::string source;
  size_t buffer_count;
  Options options;
  CompileReply compiled;
  std::string trapping;  ///< Built only to explain a crash.
  std::unique_ptr<GpuProgram> gpu;
  bool has_run = false;
  uint64_t first_accesses = 0;
  std::vector<std::optional<uint64_t>> traces;
};

Build::Build(std::string_view source, size_t buffer_count, const Options& options)
    : state_(std::make_unique<State>(State{std::string(source), buffer_count, options})) {
  if (options.language == Language::Cuda && uses_gpu()) {
    state_->gpu = std::make_unique<GpuProgram>(source, options);
    if (state_->gpu->failure()) state_->compiled.findings = {*state_->gpu->failure()};
  } else {
    state_->compile();
  }
}

Build::Build(Build&&) noexcept = default;
Build::~Build() = default;

const std::vector<Finding>& Build::findings() const { return state_->compiled.findings; }

bool Build::built() const { return !state_->has_fault(Check::Compile); }

Run Build::run(std::span<const Buffer> buffers) {
  if (!built() || buffers.size() != state_->buffer_count)
    throw Undecided("this kernel was not built for these buffers");
  if (state_->gpu) return state_->gpu->run(buffers);
  if (state_->options.language == Language::Cuda)
    return emulate(state_->compiled.object, buffers, state_->options);
  return state_->run_c(buffers);
}

}  // namespace uir::cc
