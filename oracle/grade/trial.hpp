#pragma once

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
inline bool same_buffers(std::span<const Buffer> a, std::span<const Buffer> b) {
  for (size_t k = 0; k < a.size(); ++k) {
    if (a[k] == b[k]) continue;
    for (size_t i = 0; i < a[k].size(); ++i) {
      if (!same_bits(a[k].dtype, a[k].get(i), b[k].get(i))) return false;
    }
  }
  return true;
}

}  // namespace uir
