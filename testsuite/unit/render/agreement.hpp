#pragma once

#include <string>

#include "kernel/kernel.hpp"
#include "program/program.hpp"

namespace uir::test {

Program program_from(std::string text, Dialect dialect = Dialect::Draft);

/// Holds a lowering, run by the kernel machine, against the evaluator.
void expect_kernel_agrees(const Program& program, bool plain = false);

/// Holds C against the evaluator, built as the course builds it, and gives the C.
std::string expect_c_agrees(const Program& program);

size_t occurrences(std::string_view text, std::string_view part);

/// Movement, arithmetic, reduces and stores in place, with much sharing and no run-time error.
/// Each extent is up to about `scale`.
std::string random_tensor_program(uint32_t seed, int scale);

}  // namespace uir::test
