#pragma once

#include "kernel/kernel.hpp"

namespace uir {

struct Program;

struct LowerOptions {
  /// Every axis as an ordinary loop, and no choice made for speed.
  bool plain = false;
  /// Gives the bindings the buffers' initial data, so that the kernel can be run by itself.
  bool with_data = false;
};

/// What a valid program's outputs reach, as a kernel for one invocation. Its parameters are the
/// buffers in slot order. Throws Undecided if an index would not fit i32.
kernel::Kernel lower(const Program& program, const LowerOptions& options = {});

}  // namespace uir
