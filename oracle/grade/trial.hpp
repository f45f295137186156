#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cc/build.hpp"
#include "grade/kernel_checks.hpp"

namespace uir {

/// A kernel that has been built, beside the program that it claims to be.
struct Contender {
  const Program& program;
  std::string_view c;
  cc::Build& build;
  const KernelTerms& terms;
};

/// What the program and the kernel each made of one set of contents.
struct Trial {
  std::vector<Buffer> initial;
  BuffersResult expected;
  cc::Run run;
};

/// Bit for bit, any NaN matching any NaN. The two have the same slots, dtypes and sizes.
bool same_buffers(std::span<const Buffer> a, std::span<const Buffer> b);

/// The program's final buffers on other contents, or nothing if that takes far more than
/// `usual_steps`.
std::optional<BuffersResult> evaluate_within(const Program& program, const Policy& policy,
                                             std::span<const Buffer> contents,
                                             uint64_t usual_steps);

}  // namespace uir
