#include "stencil/stencil.hpp"

#include "emit/render.hpp"
#include "program/program.hpp"
#include "stencil/assignment.hpp"
#include "stencil/interpreter.hpp"
#include "stencil/parser.hpp"

namespace uir::stencil {
namespace {

std::string translate(const Source& source, const Limits& limits) {
  const Block file = parse_file(source, limits);
  check_assignment(source, file);
  Context context(source, limits);
  try {
    run_file(context, file);
  } catch (const LimitExceeded& limit) {
    throw LimitExceeded("line {}: {}", source.line_of(context.site.offset), limit.what());
  }
  return print_program(context.code);
}

/// Makes the program a render test. Its C may take the course's 20,000 bytes, or as many times that
/// as it needs to be four times ours.
std::string test_header(const std::string& program, const Limits& limits) {
  constexpr size_t kCourseBytes = 20'000;
  try {
    const size_t ours = render_c(load_program(Source("", program), {.limits = limits})).size();
    const size_t allowed = (4 * ours / kCourseBytes + 1) * kCourseBytes;
    return allowed == kCourseBytes ? "# render\n"
                                   : fmt::format("# render\n# max_bytes: {}\n", allowed);
  } catch (const InvalidProgram& invalid) {
    throw Undecided("the stencil compiler wrote an invalid program: {}", invalid.what());
  }
}

}  // namespace

std::string compile(const Source& source, const Limits& limits) {
  const std::string program = translate(source, limits);
  return test_header(program, limits) + "# Compiled by `uir-oracle stencil`.\n" + program;
}

}  // namespace uir::stencil
