#pragma once

namespace uir::cc {

/// Makes this process cheaper to fork. Two thirds of its private pages are LLVM's tables of
/// pointers, relocated at start-up and constant since. fork copies no page table for a mapped file,
/// so they move into one.
void lighten_forks();

}  // namespace uir::cc
