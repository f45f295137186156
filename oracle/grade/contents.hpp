#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grade/samples.hpp"
#include "program/program.hpp"

/// Other contents for a program's buffers.
namespace uir {

/// One way to fill buffers, aimed at one family of faults.
struct Recipe {
  std::string_view name;
  /// `turn` counts up along a buffer, and starts one higher in each next buffer.
  Bits (*element)(Sampler& sampler, DType dtype, size_t turn);
};

/// The recipes that could tell a wrong kernel for this program from a right one, the best first.
std::vector<Recipe> recipes_for(const Program& program);

/// Contents by a recipe. Each later `attempt` keeps more of the program's own, for programs that
/// most data would stop.
std::vector<Buffer> cook(const Recipe& recipe, const std::vector<Buffer>& own, unsigned attempt,
                         Sampler& sampler);

/// The program's text with these contents as its data, and without its asserts if that changes no
/// placement. Empty if the data is too much to read.
std::string program_with(const Program& program, const std::vector<Buffer>& contents);

}  // namespace uir
