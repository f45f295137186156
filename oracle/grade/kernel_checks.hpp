#pragma once

#include <cstdint>
#include <string>

#include "eval/eval.hpp"
#include "grade/check.hpp"
#include "grade/header.hpp"

namespace uir {

/// The course's limit on the size of a kernel.
inline constexpr uint64_t kCourseBytes = 20'000;

/// What one kernel is held to.
struct KernelTerms {
  Policy policy;
  Header header;
  bool cuda = false;
  bool ours = false;    ///< It needs no sandbox, and its size is only advice.
  bool attach = false;  ///< Fill in Report::buffers.
};

/// Throws InvalidProgram if `render-cuda` must refuse the program.
void require_kernel_form(const Program& program);

/// Our own C or CUDA. Throws InvalidProgram if CUDA is asked of a program not in kernel form.
std::string render_kernel(const Program& program, bool cuda);

/// Starts the C compiler in the background, to be ready when check_kernel needs it.
void prepare_for_kernel(const KernelTerms& terms);

/// Adds a row to the report for each rule about C, and leaves the verdict to the caller. `c` is
/// UTF-8. `expected` has no run-time error, and is not read if the header has a threshold.
void check_kernel(const Program& program, BuffersResult expected, const std::string& c,
                  const KernelTerms& terms, Report& report);

}  // namespace uir
