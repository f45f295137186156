#include "cc/inspect.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include "base/text.hpp"

namespace uir::cc {
namespace {

/// As a float: NaN, huge, hugely negative. As an integer: -1, huge, hugely negative. Between them
/// they win any `max` or `min`, and set every bit of a flag.
constexpr std::array<uint8_t, 4> kPoisons{0xFF, 0x7F, 0xFE, 0x80};

/// An instrumented run is bounded by its accesses. This bounds loops that make none.
constexpr double kSlowdown = 3;

class Inspector {
 public:
  Inspector(std::string_view object, std::span<const Buffer> buffers, uint64_t max_accesses,
            const Options& options)
      : request_{.object = object, .engine = Engine::Monitored, .max_accesses = max_accesses},
        buffers_(buffers),
        options_(options),
        clean_(run_job(request_, buffers, kSlowdown * std::max(options.seconds, 1.0), options)) {}

  Inspection conclude() {
    Inspection result{clean_.reply.findings, clean_.reply.accesses};
    std::erase_if(result.findings,
                  [](const Finding& finding) { return finding.check == Check::Execute; });
    if (clean_.reply.returned) {
      for (const auto& finding : {find_race(), find_dependence()}) {
        if (finding) result.findings.push_back(*finding);
      }
      if (result.findings.empty() && clean_.reply.suspects.empty() && clean_.reply.clashes.empty())
        result.clean_trace = clean_.reply.trace;
      return result;
    }
    const bool out_of_bounds =
        std::any_of(result.findings.begin(), result.findings.end(),
                    [](const Finding& finding) { return finding.check == Check::Bounds; });
    const std::vector<Finding> skipped = skipped_inspection(
        out_of_bounds ? "the run ended at an access out of bounds"
        : result.accesses > request_.max_accesses
            ? fmt::format("too much work: no access was out of bounds among the first {}",
                          request_.max_accesses)
            : "when instrumented, " + clean_.failure().message);
    result.findings.insert(result.findings.end(), skipped.begin() + (out_of_bounds ? 1 : 0),
                           skipped.end());
    if (clean_.hit_limit()) result.accesses = kMaxAccesses;
    return result;
  }

 private:
  /// What changes, if anything, when the kernel runs in this other way.
  std::optional<std::string> effect_of(RunRequest request) const {
    request.object = request_.object;
    request.engine = request_.engine;
    request.max_accesses = 10 * clean_.reply.accesses + kMaxAccesses / 10;
    const Attempt other = run_job(request, buffers_, 10 * clean_.outcome.cpu_seconds + 2, options_);
    if (!other.reply.returned) return "whether the kernel stays in bounds and returns";
    return first_difference(clean_.reply, other.reply, buffers_);
  }

  std::optional<Finding> find_race() const {
    const auto effect =
        clean_.reply.clashes.empty() ? std::nullopt : effect_of({.lose_races = true});
    if (!effect) return std::nullopt;
    const Suspect& clash = clean_.reply.clashes.front();
    return fault(Check::Execute, "race", clash.line,
                 fmt::format("iterations of `uir_parallel_for` write the same part of {}, and {} "
                             "depends on their timing",
                             printable(clash.name), *effect));
  }

  /// The clean run had zeros where these have poison.
  std::optional<Finding> find_dependence() const {
    const std::vector<Suspect>& suspects = clean_.reply.suspects;
    if (suspects.empty()) return std::nullopt;
    for (const uint8_t poison : kPoisons) {
      const auto effect = effect_of({.poison = poison});
      if (!effect) continue;
      // Some unwritten memory may be read harmlessly, so poison one variable at a time.
      const auto guilty =
          std::find_if(suspects.begin(), suspects.end() - 1, [&](const Suspect& suspect) {
            return effect_of({.poison = poison, .poisoned_name = suspect.name}).has_value();
          });
      return fault(
          Check::Uninitialized, "unwritten-memory", guilty->line,
          fmt::format(
              "{}{} is read before it is written, and {} depends on what happens to be there",
              printable(guilty->name), guilty->line_is_declaration ? ", declared here," : "",
              *effect));
    }
    return std::nullopt;
  }

  RunRequest request_;
  std::span<const Buffer> buffers_;
  const Options& options_;
  Attempt clean_;
};

}  // namespace

std::vector<Finding> skipped_inspection(const std::string& reason) {
  return {{Check::Bounds, Weight::Skipped, "not-inspected", 0, reason},
          {Check::Uninitialized, Weight::Skipped, "not-inspected", 0, reason}};
}

Inspection inspect(std::string_view instrumented, std::span<const Buffer> buffers,
                   uint64_t max_accesses, const Options& options) {
  return Inspector(instrumented, buffers, max_accesses, options).conclude();
}

Finding diagnose(const Attempt& crashed, std::string_view instrumented,
                 std::span<const Buffer> buffers, const Options& options) {
  Finding plain = crashed.failure();
  const Attempt again =
      run_job({.object = instrumented, .engine = Engine::Diagnosing, .max_accesses = kMaxAccesses},
              buffers, options.seconds, options);
  const bool trapped = crashed.outcome.code == SIGILL || crashed.outcome.code == SIGTRAP;
  // A stray read can be harmless, so it is blamed for a trap only if nothing else is.
  for (const Check cause :
       {trapped ? Check::Execute : Check::Bounds, trapped ? Check::Bounds : Check::Execute}) {
    for (Finding finding : again.reply.findings) {
      if (finding.check != cause) continue;
      finding.check = Check::Execute;
      finding.message =
          fmt::format("{}: {}", trapped ? "the kernel trapped" : plain.message, finding.message);
      finding.detail = plain.detail;
      return finding;
    }
  }
  if (trapped)
    plain.message +=
        ": the optimizer found undefined behaviour, such as a use of a variable that has no value";
  return plain;
}

}  // namespace uir::cc
