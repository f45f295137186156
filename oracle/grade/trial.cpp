#include "grade/trial.hpp"

namespace uir {

bool same_buffers(std::span<const Buffer> a, std::span<const Buffer> b) {
  for (size_t k = 0; k < a.size(); ++k) {
    if (a[k] == b[k]) continue;
    for (size_t i = 0; i < a[k].size(); ++i) {
      if (!same_bits(a[k].dtype, a[k].get(i), b[k].get(i))) return false;
    }
  }
  return true;
}

std::optional<BuffersResult> evaluate_within(const Program& program, const Policy& policy,
                                             std::span<const Buffer> contents,
                                             uint64_t usual_steps) {
  Limits limits = program.graph.limits();
  limits.steps = usual_steps + usual_steps / 4 + 100'000;
  try {
    return final_buffers(program,
                         {.limits = limits, .threads = policy.threads, .buffers = contents});
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
}

}  // namespace uir
