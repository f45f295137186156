#include "program/program.hpp"

#include <algorithm>

#include "schedule/passes.hpp"

namespace uir {
namespace {

/// The longest vector that the course expects to see written out element by element.
constexpr int64_t kLongestUnrolled = 32;

bool is_valid_in(Dialect dialect, const Source& source, LoadOptions options) {
  options.dialect = dialect;
  try {
    return !schedule_module(elaborate(source, options), options).bindings.empty();
  } catch (const InvalidProgram&) {
    return false;
  } catch (const Undecided&) {
    return false;
  }
}

bool invites_a_loop(const Graph& graph, NodeId node) {
  const Op op = graph.op(node);
  if (op == Op::Range || op == Op::Mma || op == Op::Reduce || op == Op::Stage) return true;
  if (is_movement(op) || (is_elementwise(op) && !graph.is_scalar(node))) return true;
  return is_value(op) && (graph.rank(node) > 1 || graph.elements(node) > kLongestUnrolled);
}

}  // namespace

Program schedule_module(Module module, const LoadOptions& options) {
  Schedule schedule;
  passes::check_versions(module);
  passes::place_nodes(module, passes::inline_calls(module, options.keep, schedule), schedule);
  passes::order_blocks(module, schedule);
  passes::check_axes(module, schedule);
  return {std::move(module), std::move(schedule)};
}

Program load_program(const Source& source, const LoadOptions& options) {
  try {
    return schedule_module(elaborate(source, options), options);
  } catch (InvalidProgram& invalid) {
    suggest_other_dialect(invalid, source, options);
    throw;
  }
}

void suggest_other_dialect(InvalidProgram& invalid, const Source& source,
                           const LoadOptions& options) {
  const bool draft = options.dialect_of(source) == Dialect::Draft;
  const Dialect other = draft ? Dialect::Official : Dialect::Draft;
  if (!is_valid_in(other, source, options)) return;
  invalid.diagnostics.front().notes.push_back(
      {fmt::format("this file is valid in the {0} dialect; if that is what it is written in, pass "
                   "`--dialect {0}` or add the line `# dialect: {0}`",
                   name_of(other))});
}

std::vector<Buffer> Program::initial_buffers() const {
  std::vector<Buffer> buffers;
  uint64_t total = 0;
  for (const auto [buffer, version] : schedule.outputs) {
    total += graph.elements(buffer) * size_of(graph.dtype(buffer));
  }
  graph.limits().require(&Limits::memory, total);
  for (const auto [buffer, version] : schedule.outputs) {
    const auto data = graph.data(buffer);
    buffers.push_back({graph.slot(buffer), graph.dtype(buffer), {data.begin(), data.end()}});
    buffers.back().bytes.resize(graph.elements(buffer) * size_of(graph.dtype(buffer)));
  }
  return buffers;
}

bool Program::allows_loops() const {
  std::vector<NodeId> named(bindings.size());
  std::ranges::transform(bindings, named.begin(), &Binding::node);
  const std::vector<bool> written = reachable(graph, named);
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (written[node] && invites_a_loop(graph, node)) return true;
  }
  return false;
}

}  // namespace uir
