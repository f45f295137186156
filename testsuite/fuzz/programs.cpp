#include <nlohmann/json.hpp>

#include "cc/leading_headers.hpp"
#include "cc/loop_words.hpp"
#include "convert/convert.hpp"
#include "emit/emit.hpp"
#include "emit/render.hpp"
#include "eval/eval.hpp"
#include "explain/explain.hpp"
#include "grade/header.hpp"
#include "kernel/json.hpp"
#include "kernel/run.hpp"
#include "kernel/text.hpp"
#include "official/test_file.hpp"
#include "simplify/simplify.hpp"
#include "stencil/stencil.hpp"
#include "suite/blank.hpp"
#include "syntax/statement.hpp"
#include "targets.hpp"

namespace uir::readers {
namespace {

/// Whether `read` accepts its input. Its diagnostics are formatted, as a command would.
template <class Read>
bool accepts(Read read) {
  try {
    tolerating<Undecided>(read);
    return true;
  } catch (const InvalidProgram& invalid) {
    for (const Diagnostic& found : invalid.diagnostics) format_diagnostic(found, "input", true);
    return false;
  }
}

void require_valid_text(std::string text, Dialect dialect, std::string_view promise) {
  const Source source("output", std::move(text));
  require(accepts([&] { load_program(source, {dialect, kLimits}); }), promise);
}

/// Whatever a reader lets through, the stages behind it must be able to take.
void use_program(const Program& program) {
  const Dialect dialect = program.dialect();
  const Dialect other = dialect == Dialect::Draft ? Dialect::Official : Dialect::Draft;
  const std::string printed = print(read_listing(program.source, dialect));
  require_valid_text(printed, dialect, "a valid program is valid as printed");
  require(print(read_listing(Source("printed", printed), dialect)) == printed,
          "printing and reading round-trip");
  find_warnings(program);
  explain_text(program);
  explain_json(program).dump();
  run_asserts(program, {.threads = 1});
  final_buffers(program, {.threads = 1});
  render_c(program);
  render_cuda(program);
  accepts([&] { require_valid_text(simplify(program), dialect, "a simplified program is valid"); });
  convert(program, other, {.limits = kLimits});
}

void read_program(const std::string& input, Dialect dialect) {
  accepts([&] { use_program(load_program(Source("input", input), {dialect, kLimits})); });
}

}  // namespace

void draft(const std::string& input) { read_program(input, Dialect::Draft); }

void official(const std::string& input) {
  read_program(input, Dialect::Official);
  tolerating<Undecided>([&] { judge_test_file("input", input, 1, {.limits = kLimits}); });
}

void test_header(const std::string& input) {
  const Source source("input", input);
  read_header(source).fault();
  accepts([&] { declared_dialect(source); });
  for (const Dialect dialect : {Dialect::Draft, Dialect::Official}) {
    for (const bool headers_only : {false, true}) {
      require(blank_comments(input, dialect, headers_only).size() == input.size(),
              "comments are blanked byte for byte");
    }
  }
}

void stencil_file(const std::string& input) {
  accepts([&] {
    require_valid_text(stencil::compile(Source("input", input), kLimits), Dialect::Draft,
                       "a stencil compiles to a valid program");
  });
}

void kernel_json(const std::string& input) {
  const kernel::Reading reading = kernel::read_json(input);
  kernel::to_json(reading.problems).dump();
  if (!reading.problems.empty()) return;
  const std::string written = kernel::to_json(reading.kernel);
  const kernel::Reading again = kernel::read_json(written);
  require(again.problems.empty() && kernel::to_json(again.kernel) == written,
          "writing and reading a kernel round-trip");
  kernel::to_text(reading.kernel);
  tolerating<Undecided>([&] { kernel::run(reading.kernel, {.limits = kLimits}); });
  tolerating<Undecided>([&] { emit_c(reading.kernel); });
  tolerating<Undecided>([&] { emit_cuda(reading.kernel); });
}

void c_words(const std::string& input) {
  cc::leading_headers(input);
  require(!cc::find_loop_word(input, true) || cc::find_loop_word(input, false),
          "allowing `for` forbids nothing");
}

}  // namespace uir::readers
