#include <algorithm>
#include <map>
#include <unordered_set>

#include "program/program.hpp"
#include "schedule/passes.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

constexpr size_t kMostWarnings = 20;

/// Gives up, with a no, on an expression far larger than an accumulator's update.
bool computed_from(const Graph& graph, NodeId value, NodeId source) {
  constexpr size_t kMostVisited = 256;
  std::unordered_set<NodeId> seen;
  for (std::vector pending{value}; !pending.empty() && seen.size() < kMostVisited;) {
    const NodeId node = pending.back();
    pending.pop_back();
    if (node == source) return true;
    if (node < source || !is_value(graph.op(node)) || !seen.insert(node).second) continue;
    pending.insert(pending.end(), graph.operands(node).begin(), graph.operands(node).end());
  }
  return false;
}

/// By load, the store that updates the same place from its value, in a loop that the load is
/// outside of.
std::map<NodeId, NodeId> pinned_accumulators(const Graph& graph, const Schedule& schedule) {
  const std::vector<NodeId> writers = version_writers(graph, schedule);
  std::map<NodeId, NodeId> pinned;
  for (NodeId load = 0; load < graph.size() && pinned.size() < kMostWarnings; ++load) {
    if (graph.op(load) != Op::Load || schedule.place[load] == kNowhere) continue;
    const NodeId store = writers[graph.version(graph.operand(load))];
    if (store == kNoNode || graph.operand(store) != graph.operand(load)) continue;
    if (schedule.place[load] != schedule.place[store] &&
        schedule.encloses(schedule.place[load], schedule.place[store]) &&
        computed_from(graph, graph.operand(store, 1), load)) {
      pinned[load] = store;
    }
  }
  return pinned;
}

void warn_of_pinned_loads(const Program& program, std::vector<Diagnostic>& warnings) {
  const Graph& graph = program.graph;
  const Schedule& schedule = program.schedule;
  std::map<NodeId, NodeId> pinned = pinned_accumulators(graph, schedule);
  for (NodeId user = 0; user < graph.size() && !pinned.empty(); ++user) {
    if (schedule.place[user] == kNowhere) continue;
    for (const NodeId load : graph.operands(user)) {
      const auto found = pinned.find(load);
      if (found == pinned.end()) continue;
      const NodeId store = found->second;
      const LoopId loop = schedule.child_toward(schedule.place[load], schedule.place[store]);
      if (schedule.encloses(loop, use_place(graph, schedule, user))) continue;
      const std::string counter = program.describe(schedule.loops[loop].range);
      warnings.push_back(
          diagnose(
              Rule::AccumulatorPinned, program.locate(load),
              "{} is loaded once, before the loop {}, so it never sees what {} stores: {} pins "
              "it there",
              program.describe(load), counter, program.describe(store), program.describe(user))
              .note(fmt::format("this uses it, and does not depend on {}", counter),
                    program.locate(user))
              .note("this starts from the same old value on every iteration", program.locate(store))
              .advise(fmt::format("to accumulate, make every direct use of {} depend on {}; equal "
                                  "loads are one load, so writing it twice does not help",
                                  program.describe(load), counter)));
      pinned.erase(found);
    }
  }
}

void warn_of_unobserved_loops(const Program& program, std::vector<Diagnostic>& warnings) {
  const Graph& graph = program.graph;
  const Schedule& schedule = program.schedule;
  std::vector<NodeId> roots = schedule.output_versions();
  for (const Assertion& assertion : schedule.asserts) roots.push_back(assertion.node);
  const std::vector<bool> observed = executed(graph, schedule, roots);

  // Outermost first, so that a nest gets one warning.
  std::vector<bool> covered(graph.size());
  for (size_t at = program.bindings.size(); at-- > 0 && warnings.size() < kMostWarnings;) {
    const NodeId end = program.bindings[at].node;
    if (graph.op(end) != Op::End) continue;
    const NodeId scheduled = schedule.resolve(end);
    if (!covered[end] && (scheduled == kNoNode || !observed[scheduled])) {
      warnings.push_back(
          diagnose(Rule::LoopUnobserved, program.locate(end),
                   "the stores in the loop {} reach no output and no assert, so it never runs",
                   program.describe(graph.closed_range(end)))
              .advise(fmt::format("pass {} to an `after`, and go on from that version; a buffer's "
                                  "output is its last `after` outside every loop",
                                  program.describe(end))));
    }
    covered[end] = true;
    for (const NodeId effect : graph.effects(end)) covered[effect] = true;
  }
}

}  // namespace

std::vector<Diagnostic> find_warnings(const Program& program) {
  std::vector<Diagnostic> warnings;
  warn_of_pinned_loads(program, warnings);
  warn_of_unobserved_loops(program, warnings);
  std::ranges::stable_sort(warnings, {}, [](const Diagnostic& warning) { return warning.at.line; });
  return warnings;
}

}  // namespace uir
