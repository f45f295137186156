#include "kernel/problem.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace uir::kernel {

std::string to_text(const Place& place) {
  if (place.function.empty() && place.body_path.empty() && !place.op_index) return "kernel";
  std::string text = place.function.empty() ? "body" : fmt::format("{}()", place.function);
  for (const uint32_t child : place.body_path) text += fmt::format(".child_bodies[{}]", child);
  if (place.op_index) text += fmt::format(".ops[{}]", *place.op_index);
  return text;
}

std::string to_text(const Problem& problem) {
  return printable(
      fmt::format("{}: {} [{}]", to_text(problem.place), problem.message, problem.code));
}

}  // namespace uir::kernel
