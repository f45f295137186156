#pragma once

#include "grade/trial.hpp"

/// The rows that a test's header asks for. The trial is on its own data, and the kernel returned.
namespace uir {

/// `# render check:`, which takes the place of comparing bits. Throws Undecided if no buffer has
/// the slot.
Check check_threshold(const Threshold& threshold, std::span<const Buffer> buffers);

/// `# speed:` and `# cuda speed:`. It builds and times the reference rendering.
Check check_speed(double goal, const Contender& contender, const Trial& trial);

/// `# cuda copy:`
Check check_copies(uint64_t most_bytes, const Trial& trial);

}  // namespace uir
