#pragma once

#include <string>
#include <vector>

#include "grade/trial.hpp"

namespace uir {

/// The `bits` row of a trial in which the kernel returned. A failure says which element is wrong
/// and by how much, how many are and in what pattern, which store wrote it, and the likely cause.
Check compare_bits(const Contender& contender, const Trial& trial);

/// For the page to draw.
std::vector<BufferWindow> windows_on(const Trial& trial);

/// `1.5 (0x3fc00000)`
std::string element_text(DType dtype, Bits bits);

}  // namespace uir
