#include "emit/render.hpp"

#include "emit/emit.hpp"
#include "lower/kernel_form.hpp"
#include "lower/lower.hpp"

namespace uir {

std::string render_c(const Program& program) { return emit_c(lower(program)); }

std::string render_reference(const Program& program) {
  return emit_c(lower(program, {.plain = true}));
}

std::optional<std::string> render_cuda(const Program& program) {
  if (outside_kernel_form(program)) return std::nullopt;
  return emit_cuda(lower(program));
}

}  // namespace uir
