#include "grade/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "grade/contents.hpp"
#include "grade/findings.hpp"
#include "grade/mismatch.hpp"

namespace uir {
namespace {

/// Heavy programs get fewer sets, so that all of them together take about this many steps.
constexpr uint64_t kStepsForAllSets = 200'000'000;
constexpr size_t kFewestSets = 2;
/// Up to here a trial takes about a millisecond, so we can afford many.
constexpr uint64_t kLightSteps = 1'000'000;
constexpr unsigned kAttempts = 8;
constexpr unsigned kShrinkingTrials = 32;

/// Empty if the kernel was right.
std::string symptom_of(const Trial& trial) {
  if (const cc::Finding* fault = first_fault(trial.run)) return fault->code + " fault";
  return trial.run.buffers && same_buffers(trial.expected.buffers, *trial.run.buffers) ? ""
                                                                                       : "bits";
}

class OtherData {
 public:
  OtherData(const Contender& contender, const Trial& own)
      : contender_(contender), own_(own), work_(own.expected.steps) {
    for (const Buffer& buffer : own.initial) work_ += buffer.size();
  }

  InputsResult check() {
    std::vector<Recipe> recipes = recipes_for(contender_.program);
    recipes.resize(std::clamp(kStepsForAllSets / (work_ + 1), kFewestSets, recipes.size()));
    Check row{.name = "inputs"};
    for (size_t k = 0; k < recipes.size(); ++k) {
      std::optional<Trial> trial = try_recipe(recipes[k], k);
      if (!trial) {
        row.notes.push_back(fmt::format("skipped {}: {}", recipes[k].name, obstacle_));
      } else if (!symptom_of(*trial).empty()) {
        return failure(recipes[k], std::move(*trial));
      }
    }
    const size_t skipped = row.notes.size();
    if (skipped == recipes.size()) row.status = Status::Skipped;
    row.message = fmt::format(
        "right on {} of other data (seed {}){}", counted(recipes.size() - skipped, "set"),
        contender_.terms.policy.seed, skipped == 0 ? "" : fmt::format(", {} skipped", skipped));
    return {row};
  }

 private:
  bool light() const { return work_ <= kLightSteps; }

  bool timed_out(const Trial& trial) const {
    return ran_out_of_time(row_of(cc::Check::Execute, trial.run.findings, contender_.c));
  }

  std::optional<Trial> try_recipe(const Recipe& recipe, size_t number) {
    Sampler sampler(contender_.terms.policy.seed * 1000 + number);
    for (unsigned attempt = 0; attempt < (light() ? kAttempts : 3); ++attempt) {
      std::vector<Buffer> contents = cook(recipe, own_.initial, attempt, sampler);
      if (attempt > 0 && contents == own_.initial) continue;
      if (std::optional<Trial> trial = try_contents(std::move(contents))) return trial;
    }
    return std::nullopt;
  }

  /// Nothing, with the reason in obstacle_, if no kernel has to be right on these contents.
  std::optional<Trial> try_contents(std::vector<Buffer> contents) {
    std::optional<BuffersResult> expected =
        evaluate_within(contender_.program, contender_.terms.policy, contents, own_.expected.steps);
    if (!expected) {
      obstacle_ = "the program does far more work than on its own data";
      return std::nullopt;
    }
    Trial trial{std::move(contents), std::move(*expected)};
    if (trial.expected.error) {
      obstacle_ = fmt::format("the program has a run-time error ({})", trial.expected.error->code);
      return std::nullopt;
    }
    trial.run = contender_.build.run(trial.initial);
    if (!light() && timed_out(trial)) {
      obstacle_ = "it ran out of time, as a right kernel can when its floats are subnormal";
      return std::nullopt;
    }
    return trial;
  }

  /// Puts back as much of the program's own data as keeps the failure, in ever smaller pieces.
  void shrink(Trial& failing) {
    struct Piece {
      size_t buffer, first, count;
    };
    std::deque<Piece> pieces;
    for (size_t k = 0; k < own_.initial.size(); ++k)
      pieces.push_back({k, 0, own_.initial[k].size()});
    const std::string symptom = symptom_of(failing);
    for (unsigned trials = 0; trials < kShrinkingTrials && !pieces.empty(); pieces.pop_front()) {
      const auto [k, first, count] = pieces.front();
      std::vector<Buffer> contents = failing.initial;
      for (size_t i = first; i < first + count; ++i) contents[k].set(i, own_.initial[k].get(i));
      if (contents == failing.initial) continue;
      ++trials;
      std::optional<Trial> trial = try_contents(std::move(contents));
      if (trial && timed_out(*trial)) return;
      if (trial && symptom_of(*trial) == symptom) {
        failing = std::move(*trial);
      } else if (count > 1) {
        pieces.push_back({k, first, count / 2});
        pieces.push_back({k, first + count / 2, count - count / 2});
      }
    }
  }

  InputsResult failure(const Recipe& recipe, Trial trial) {
    if (light() && !timed_out(trial)) shrink(trial);
    const cc::Finding* fault = first_fault(trial.run);
    InputsResult result{fault != nullptr ? row_of(fault->check, trial.run.findings, contender_.c)
                                         : compare_bits(contender_, trial)};
    Check& row = result.row;
    row.message = "on other data, " + row.message;
    if (fault != nullptr && fault->check != cc::Check::Execute) result.broken_rule = row;
    row.name = "inputs";
    row.notes.push_back(
        fmt::format("found with {} (seed {}); on the program's own data it is right", recipe.name,
                    contender_.terms.policy.seed));
    row.program = program_with(contender_.program, trial.initial);
    return result;
  }

  const Contender& contender_;
  const Trial& own_;
  uint64_t work_;
  std::string obstacle_;
};

}  // namespace

InputsResult check_inputs(const Contender& contender, const Trial& own) {
  return OtherData(contender, own).check();
}

}  // namespace uir
