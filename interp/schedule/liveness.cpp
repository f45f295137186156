#include <algorithm>

#include "schedule/inliner.hpp"
#include "schedule/passes.hpp"

namespace uir::passes {
namespace {

std::vector<Output> find_outputs(const Graph& graph) {
  std::vector<NodeId> successor(graph.size(), kNoNode);
  std::vector<Output> outputs;
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (graph.op(node) == Op::Buffer) outputs.push_back({node, node});
    if (graph.op(node) == Op::After && graph.is_closed(node)) successor[graph.operand(node)] = node;
  }
  for (Output& output : outputs) {
    while (successor[output.version] != kNoNode) output.version = successor[output.version];
  }
  std::ranges::sort(outputs, {}, [&](const Output& output) { return graph.slot(output.buffer); });
  return outputs;
}

}  // namespace

std::vector<bool> inline_calls(Module& module, const std::vector<std::string>& keep,
                               Schedule& schedule) {
  Graph& graph = module.graph;
  schedule.outputs = find_outputs(graph);
  Inliner dropping(graph, Inliner::Unused::Dropped);
  Inliner forcing(graph, Inliner::Unused::Forced);

  std::vector<NodeId> roots;
  for (NodeId node = 0, written = graph.size(); node < written; ++node) {
    if (graph.op(node) == Op::Assert) {
      Inliner& inliner = graph.reaches_memory(node) ? dropping : forcing;
      roots.push_back(inliner.expand(node));
      schedule.asserts.push_back({graph.origin(node).binding, roots.back()});
    } else if (graph.is_closed(node) && !graph.reaches_call(node)) {
      roots.push_back(node);
    } else if (graph.is_closed(node) && graph.reaches_memory(node)) {
      // A call that reaches no memory can pin no load, so it is inlined only for whoever needs it.
      roots.push_back(dropping.expand(node));
    }
  }
  for (const std::string& name : keep) {
    const NodeId node = module.find(name);
    if (node != kNoNode && graph.is_closed(node)) roots.push_back(dropping.expand(node));
  }
  for (Output& output : schedule.outputs) output.version = dropping.expand(output.version);

  schedule.inlined = dropping.take_results();
  schedule.inlined.merge(forcing.take_results());
  return reachable(graph, roots);
}

}  // namespace uir::passes
