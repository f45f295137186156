#include "convert/convert.hpp"

#include "convert/translator.hpp"
#include "eval/eval.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

std::string declaring(Dialect dialect, const Listing& listing) {
  std::string text = print(listing);
  while (const auto line = dialect_line(text)) text.erase(line->span.offset, line->span.length);
  return (dialect == Dialect::Official ? "# dialect: official\n" : "") + text;
}

[[noreturn]] void refuse(Diagnostic reason, std::string_view problem) {
  reason.message = fmt::format("{}: {}", problem, reason.message);
  throw Unconvertible(std::move(reason));
}

/// Loads a translation. An error in it is moved to the statement of the original that it came from.
template <class Load>
auto load_translation(const Program& original, const std::string& text, Dialect to, Load load) {
  try {
    return load(Source(original.source.path(), text));
  } catch (const InvalidProgram& invalid) {
    Diagnostic reason{invalid.diagnostics.front().code, invalid.what()};
    const std::string& line = invalid.diagnostics.front().at.excerpt;
    const std::string name = line.substr(0, line.find(' '));
    for (const Binding& binding : original.bindings) {
      if (name == fmt::format("%{}", original.name_of(binding))) {
        reason.at = original.source.locate(binding.statement);
      }
    }
    refuse(std::move(reason), fmt::format("the {} dialect cannot say this", name_of(to)));
  }
}

void require_no_run_time_error(const Program& program) {
  const AssertsResult asserts = run_asserts(program);
  const auto error = asserts.status == AssertsResult::Status::RunTimeError
                         ? asserts.diagnostic
                         : final_buffers(program).error;
  if (error)
    refuse(*error, "the official dialect has no run-time errors, and this program has one");
}

/// The dialects place effects differently, and an added op can pin a load.
void require_same_places(const Program& original, const Program& translated) {
  const auto place = [](const Program& program, NodeId written) -> std::string {
    const NodeId node = program.schedule.resolve(written);
    if (node == kNoNode) return "nowhere";
    const NodeId range = program.schedule.loops[program.schedule.place[node]].range;
    return range == kNoNode ? "outside every loop" : "in the loop " + program.describe(range);
  };
  const auto counterparts = translated.nodes_by_name();
  for (const Binding& binding : original.bindings) {
    const Op op = original.graph.op(binding.node);
    if (op != Op::Load && !is_effect(op)) continue;
    const std::string before = place(original, binding.node);
    const std::string after = place(translated, counterparts.at(original.name_of(binding)));
    if (before == after) continue;
    throw Unconvertible(diagnose(Rule::LoopNesting, original.source.locate(binding.statement),
                                 "%{} runs {}, but in the {} dialect it would run {}",
                                 original.name_of(binding), before, name_of(translated.dialect()),
                                 after));
  }
}

}  // namespace

std::string convert(const Program& program, Dialect to, const LoadOptions& options) {
  const Listing listing = read_listing(program.source, program.dialect(), options.limits);
  if (to == program.dialect()) return declaring(to, listing);
  if (to == Dialect::Official) require_no_run_time_error(program);

  LoadOptions target = options;
  target.dialect = to;
  const Module trial =
      load_translation(program, print(translate_statements(program, listing, to, nullptr)), to,
                       [&](const Source& source) { return elaborate(source, target); });
  std::string text = declaring(to, translate_statements(program, listing, to, &trial));
  require_same_places(program, load_translation(program, text, to, [&](const Source& source) {
                        return schedule_module(elaborate(source, target), target);
                      }));
  return text;
}

}  // namespace uir
