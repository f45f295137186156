#include "fuzz/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mutex>

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "fuzz/trials.hpp"
#include "sandbox/process.hpp"
#include "suite/parallel.hpp"
#include "suite/saving.hpp"

namespace uir::fuzz {
namespace {

namespace fs = std::filesystem;

/// What findings that reduce alike have in common.
struct Signature {
  std::string manner;
  std::set<std::string> ops;

  Signature(const Test& test, const TestResult& result)
      : manner(fmt::format("{} {}", name_of(result.kind), manner_of(result))) {
    // For any other cause, the ops are only the setting in which it happened to be met.
    constexpr std::string_view kAboutValues[] = {
        "false-failure", "missed-failure", "rejects-valid", "crash",
        "bits",          "inputs",         "execute/",      "simplify/meaning"};
    const auto is_cause = [&](std::string_view cause) { return result.cause.starts_with(cause); };
    if (std::ranges::any_of(kAboutValues, is_cause)) ops = ops_in(test);
    for (const char* plumbing :
         {"after", "assert", "buffer", "const", "load", "param", "shrink", "stack", "store"}) {
      ops.erase(plumbing);
    }
  }

  bool operator==(const Signature&) const = default;

  /// Whether the failure of a larger program could be this one again.
  bool may_explain(const Signature& other) const {
    return manner == other.manner && std::ranges::includes(other.ops, ops);
  }
};

class Search {
 public:
  Search(const Campaign& campaign, const Compiler& compiler)
      : campaign_(campaign), compiler_(compiler), reducing_(campaign.reducing) {
    reducing_.judging.policy.threads = 1;
  }

  Tally run() && {
    for_each_in_parallel(campaign_.count.value_or(SIZE_MAX / 2), campaign_.jobs, [&](size_t k) {
      if (campaign_.seconds && stopwatch_.seconds() > campaign_.seconds) return false;
      try {
        return try_program(k);
      } catch (const sandbox::Interrupted&) {
        const std::scoped_lock lock(mutex_);
        tally_.interrupted = true;
        return false;
      }
    });
    tally_.seconds = stopwatch_.seconds();
    return std::move(tally_);
  }

 private:
  /// Says whether to go on.
  bool try_program(uint64_t number) {
    // An odd multiplier, so that neighbouring seeds share no programs.
    constexpr uint64_t kSpread = 0x9E3779B97F4A7C15;
    const Test test = generate_test(campaign_.syllabus, campaign_.seed * kSpread + number);
    const TestResult result = judge(test, compiler_, reducing_.judging);
    if (result.cause == kNotStarted) throw Undecided("{}", result.message);
    Finding finding{{.test = test, .result = result}, 1, stopwatch_.seconds()};
    {
      const std::scoped_lock lock(mutex_);
      const bool worth_reducing = count(test, result);
      show_progress();
      if (!worth_reducing) return !campaign_.fail_fast || tally_.failed == 0;
    }
    try {
      Reduced reduced = reduce(test, compiler_, reducing_);
      const bool failed_again = reduced.result.verdict == Verdict::Fail;
      if (failed_again) finding.reduced = std::move(reduced);
      if (!failed_again) {
        finding.reduced.status = Reduced::Status::Flaky;
        finding.reduced.message = "the compiler failed on this program once, and not again";
      }
    } catch (const sandbox::Interrupted&) {
      finding.reduced.interrupted = true;
      finding.reduced.message = "interrupted before it was reduced";
    } catch (const Undecided& error) {
      finding.reduced.message = fmt::format("we could not reduce it: {}", error.what());
    }
    const std::scoped_lock lock(mutex_);
    tally_.interrupted |= finding.reduced.interrupted;
    keep(std::move(finding));
    show_progress();
    return !campaign_.fail_fast && !tally_.interrupted;
  }

  /// Says whether the result is a failure that is worth reducing. A common bug would otherwise take
  /// all the time, so of the failures that a finding may explain, ever fewer are.
  bool count(const Test& test, const TestResult& result) {
    tally_.coverage.add(test);
    if (result.verdict == Verdict::Error && tally_.undecided++ == 0) {
      tally_.why_undecided =
          fmt::format("{}\n{}", result.message, printable(decode_text(test.text)));
    }
    if (result.verdict != Verdict::Fail) return false;
    if (tally_.failed++ > 0 && campaign_.fail_fast) return false;
    const Signature signature(test, result);
    const auto known = std::ranges::find_if(
        signatures_, [&](const Signature& other) { return other.may_explain(signature); });
    if (known == signatures_.end() || std::has_single_bit(++repeats_[signature.manner]))
      return true;
    ++tally_.findings[known - signatures_.begin()].programs;
    return false;
  }

  void keep(Finding finding) {
    Signature signature(finding.reduced.test, finding.reduced.result);
    if (finding.reduced.status == Reduced::Status::Flaky) signature.ops.clear();
    const auto known = std::ranges::find(signatures_, signature);
    if (known == signatures_.end()) {
      signatures_.push_back(std::move(signature));
      save(tally_.findings.emplace_back(std::move(finding)));
      return;
    }
    Finding& first = tally_.findings[known - signatures_.begin()];
    ++first.programs;
    if (count_statements(finding.reduced.test) >= count_statements(first.reduced.test)) return;
    first.reduced = std::move(finding.reduced);
    save(first);
  }

  /// The name comes from the first text, so a second run adds to a folder and spoils nothing in it.
  void save(Finding& finding) const {
    if (campaign_.out.empty()) return;
    const Test& test = finding.reduced.test;
    if (finding.file.empty()) {
      const TestResult& result = finding.reduced.result;
      std::string stem = fmt::format("{}_{}_{}", name_of(result.kind), manner_of(result),
                                     sha256(test.text).substr(0, 6));
      std::ranges::replace(stem, '/', '_');
      finding.file = campaign_.out / fmt::format("week{:02}", campaign_.syllabus.week) /
                     (file_name(test, stem) + ".uir");
    }
    for (const auto& [url, bytes] : test.files)
      replace_file(finding.file.parent_path() / url, bytes);
    replace_file(finding.file, test.text);
    if (const fs::path manifest = campaign_.out / "suite.json"; !fs::exists(manifest)) {
      replace_file(manifest, fmt::format("{{\"dialect\": \"{}\", \"roomy\": true}}\n",
                                         name_of(test.dialect)));
    }
  }

  void show_progress() {
    tally_.seconds = stopwatch_.seconds();
    if (campaign_.on_progress) campaign_.on_progress(tally_);
  }

  const Campaign& campaign_;
  const Compiler& compiler_;
  ReduceOptions reducing_;
  Stopwatch stopwatch_;

  std::mutex mutex_;
  Tally tally_;
  std::vector<Signature> signatures_;  ///< One for each finding.
  std::map<std::string, size_t> repeats_;
};

}  // namespace

Tally Campaign::run(const Compiler& compiler) const {
  require_taught(syllabus);
  return Search(*this, compiler).run();
}

}  // namespace uir::fuzz
