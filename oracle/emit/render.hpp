#pragma once

#include <optional>
#include <string>

/// From a valid program to text: lowering, then an emitter.
namespace uir {

struct Program;

std::string render_c(const Program& program);

/// What `# speed:` tests are timed against: serial C with every axis as an ordinary loop. Golden
/// tests freeze it, so that a better render_c changes no grade.
std::string render_reference(const Program& program);

/// None if the program is not in kernel form; outside_kernel_form (lower/kernel_form.hpp) says why.
std::optional<std::string> render_cuda(const Program& program);

}  // namespace uir
