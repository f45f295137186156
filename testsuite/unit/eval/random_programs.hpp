#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "program/program.hpp"

/// Seeded programs that are large enough for vectors, tiles and threads, and have no run-time
/// error.
namespace uir::test {

/// Movement ops, elementwise chains, reductions and matrix products.
std::string random_tensor_program(uint32_t seed);

/// Loop nests whose accesses are independent, or very nearly so. Some are invalid.
std::string random_loop_program(uint32_t seed);

/// Written sums of products, with work before and after each sum. Some are not valid.
std::string random_sum_program(uint32_t seed);

/// Nothing if the text is invalid.
std::optional<Program> load_if_valid(const std::string& text);

/// Contents for each buffer, mostly ordinary and with a few edge values.
std::vector<Buffer> random_buffers(const Program& program, uint32_t seed);

}  // namespace uir::test
