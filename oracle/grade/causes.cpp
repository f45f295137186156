#include "grade/causes.hpp"

#include <algorithm>

#include "grade/contents.hpp"
#include "grade/slips.hpp"

namespace uir {
namespace {

/// Past these, trying every slip would take longer than the student cares to wait.
constexpr uint64_t kMostRewrittenSteps = 20'000'000;
constexpr NodeId kMostRewrittenNodes = 100'000;

/// Whether `holds(position of the buffer, index)` for each wrong element.
template <class Predicate>
bool each_wrong_element(const Trial& trial, Predicate holds) {
  for (size_t k = 0; k < trial.initial.size(); ++k) {
    const Buffer& expected = trial.expected.buffers[k];
    const Buffer& actual = (*trial.run.buffers)[k];
    for (size_t i = 0; i < expected.size(); ++i) {
      if (!same_bits(expected.dtype, expected.get(i), actual.get(i)) && !holds(k, i)) return false;
    }
  }
  return true;
}

/// An element that kept its value may have been overwritten with the same one, so the kernel is
/// called again with another there.
bool never_written(const Contender& contender, const Trial& trial) {
  const auto kept = [&](const std::vector<Buffer>& before, const std::vector<Buffer>& after) {
    return each_wrong_element(
        trial, [&](size_t k, size_t i) { return before[k].get(i) == after[k].get(i); });
  };
  if (!kept(trial.initial, *trial.run.buffers)) return false;
  std::vector<Buffer> marked = trial.initial;
  each_wrong_element(trial, [&](size_t k, size_t i) {
    constexpr Bits kLowestExponentBit = 0x00800000;
    marked[k].set(i, marked[k].get(i) ^ (marked[k].dtype == DType::F32 ? kLowestExponentBit : 1));
    return true;
  });
  const cc::Run again = contender.build.run(marked);
  return again.buffers && kept(marked, *again.buffers);
}

bool only_signs_of_zeros(const Trial& trial) {
  return each_wrong_element(trial, [&](size_t k, size_t i) {
    const Buffer& expected = trial.expected.buffers[k];
    return expected.dtype == DType::F32 && as_f32(expected.get(i)) == 0 &&
           as_f32((*trial.run.buffers)[k].get(i)) == 0;
  });
}

/// Two or three values change places by chance too often to mean anything.
bool only_misplaced(const Trial& trial) {
  constexpr int kFewestDistinct = 4;
  std::vector<std::pair<size_t, Bits>> expected;
  std::vector<std::pair<size_t, Bits>> actual;
  const bool few = each_wrong_element(trial, [&](size_t k, size_t i) {
    expected.emplace_back(k, trial.expected.buffers[k].get(i));
    actual.emplace_back(k, (*trial.run.buffers)[k].get(i));
    return expected.size() < size_t{1} << 20;
  });
  if (!few) return false;
  std::ranges::sort(expected);
  std::ranges::sort(actual);
  return expected == actual &&
         std::unique(expected.begin(), expected.end()) - expected.begin() >= kFewestDistinct;
}

bool reproduces(const Slip& slip, const Contender& contender, const Trial& trial) {
  // A fold that is written out takes several steps for each of the original's.
  constexpr uint64_t kSlowdown = 16;
  try {
    const std::optional<Program> slipped = rewritten(contender.program, slip);
    if (!slipped) return false;
    const std::optional<BuffersResult> result = evaluate_within(
        *slipped, contender.terms.policy, trial.initial, kSlowdown * trial.expected.steps);
    return result && !result->error && same_buffers(result->buffers, *trial.run.buffers);
  } catch (const InvalidProgram&) {
    return false;  // The slip breaks a static rule, so it shows nothing.
  } catch (const LimitExceeded&) {
    return false;
  }
}

/// On a few elements several slips may give the same bits. Fresh data tells them apart.
void narrow_down(std::vector<Slip>& slips, const Contender& contender, const Trial& trial) {
  constexpr unsigned kMostTrials = 12;
  const std::vector<Recipe> recipes = recipes_for(contender.program);
  Sampler sampler(contender.terms.policy.seed);
  for (unsigned k = 0; k < kMostTrials && slips.size() > 1; ++k) {
    Trial fresh{.initial = cook(recipes[k % recipes.size()], trial.initial, 0, sampler)};
    fresh.expected = evaluate_within(contender.program, contender.terms.policy, fresh.initial,
                                     trial.expected.steps)
                         .value_or(BuffersResult());
    if (fresh.expected.buffers.empty()) continue;
    fresh.run = contender.build.run(fresh.initial);
    if (!fresh.run.buffers) return;
    std::vector<Slip> left = slips;
    std::erase_if(left, [&](const Slip& slip) { return !reproduces(slip, contender, fresh); });
    if (!left.empty()) slips = std::move(left);
  }
}

std::optional<Slip> slip_behind(const Contender& contender, const Trial& trial) {
  if (trial.expected.steps > kMostRewrittenSteps ||
      contender.program.graph.size() > kMostRewrittenNodes) {
    return std::nullopt;
  }
  std::vector<Slip> slips = slips_for(contender.program);
  std::erase_if(slips, [&](const Slip& slip) { return !reproduces(slip, contender, trial); });
  narrow_down(slips, contender, trial);
  if (slips.empty()) return std::nullopt;
  return slips.front();
}

}  // namespace

std::optional<Cause> likely_cause(const Contender& contender, const Trial& trial) {
  if (never_written(contender, trial)) {
    return Cause{"never-written",
                 "the kernel never writes the wrong elements: they keep whatever they start with"};
  }
  const bool zeros = only_signs_of_zeros(trial);
  const std::optional<Slip> slip = slip_behind(contender, trial);
  // A loose `max` also gets zeros wrong, and then no NaN is to blame.
  if (slip && !(zeros && slip->code == "nan-in-max")) {
    return Cause{slip->code, "the program gives exactly the kernel's bits if " + slip->text};
  }
  if (zeros) {
    return Cause{"signed-zero",
                 "only the signs of zeros are wrong. -0.0 + 0.0 is 0.0, the max of unlike zeros is "
                 "0.0, and a pad is 0.0"};
  }
  if (only_misplaced(trial)) {
    return Cause{"misplaced", "the right values are in the wrong places: look at the indices"};
  }
  return std::nullopt;
}

}  // namespace uir
