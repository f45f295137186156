#include "faulty/compiler.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "base/files.hpp"
#include "emit/emit.hpp"
#include "eval/eval.hpp"
#include "lower/kernel_form.hpp"
#include "lower/lower.hpp"
#include "official/test_file.hpp"
#include "program/data_files.hpp"
#include "simplify/simplify.hpp"

namespace uir::faulty {
namespace {

/// An ill-typed program is left as it is, to be refused later.
std::string edit_statements(const Source& source, const LoadOptions& options,
                            const Mistake& mistake) {
  try {
    const Module module = elaborate(source, options);
    const Listing listing = read_listing(source, module.dialect());
    std::unordered_map<std::string, const Statement*> earlier;
    std::string text;
    for (size_t k = 0; k < listing.statements.size(); ++k) {
      const Statement& statement = listing.statements[k];
      const Statement* inner =
          statement.operands.empty() ? nullptr : earlier[print(statement.operands.front())];
      const Site site{statement, module, module.bindings[k].node, inner};
      text += mistake.statement(site).value_or(print(statement)) + "\n";
      earlier["%" + statement.name] = &statement;
    }
    return text;
  } catch (const InvalidProgram&) {
    return source.text();
  }
}

Answer run_program(const Program& program) {
  const AssertsResult result = run_asserts(program);
  if (result.status == AssertsResult::Status::RunTimeError) throw InvalidProgram(result.diagnostic);
  if (result.status == AssertsResult::Status::Passed) return {};
  return {.exit = 1, .err = fmt::format("assert failed: %{}\n", result.name)};
}

Answer render_program(const Program& program, bool cuda, const Mistake& mistake) {
  if (auto fault = cuda ? outside_kernel_form(program) : std::nullopt) {
    throw InvalidProgram(std::move(*fault));
  }
  kernel::Kernel kernel = lower(program);
  if (mistake.kernel) mistake.kernel(kernel);
  return {.out = cuda ? emit_cuda(kernel) : emit_c(kernel)};
}

Answer answer_to(const Request& request, const std::string& text, const LoadOptions& options,
                 const Mistake& mistake) {
  const std::string& subcommand = request.subcommand;
  if (subcommand.empty()) {
    const auto [verdict, why] = judge_test_file(request.file, text, request.week, options);
    return {.out = fmt::format("{} {}\n", name_of(verdict), request.file),
            .rule = why.empty() ? "" : why.front().code};
  }
  try {
    const Program program = load_program(Source(request.file, text), options);
    if (subcommand == "run") return run_program(program);
    if (subcommand == "simplify") return {.out = simplify(program)};
    return render_program(program, subcommand == "render-cuda", mistake);
  } catch (const InvalidProgram& invalid) {
    return {.exit = 2,
            .err = fmt::format("invalid: {}\n", invalid.what()),
            .rule = invalid.diagnostics.front().code};
  }
}

}  // namespace

Answer compile(const Request& request, const Mistake& mistake) {
  std::string text = read_file(request.file);
  const LoadOptions options{
      .dialect = declared_dialect(Source(request.file, text)).value_or(request.dialect),
      .data = folder_loader(std::filesystem::absolute(request.file).parent_path(), {})};
  if (mistake.source) mistake.source(text);
  if (mistake.statement) text = edit_statements(Source(request.file, text), options, mistake);
  Answer answer = answer_to(request, text, options, mistake);
  if (mistake.answer) mistake.answer(answer);
  return answer;
}

}  // namespace uir::faulty
