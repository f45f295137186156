#include "schedule/schedule.hpp"

namespace uir {

NodeId Schedule::resolve(NodeId written) const {
  const auto found = inlined.find(written);
  const NodeId node = found == inlined.end() ? written : found->second;
  return place[node] == kNowhere ? kNoNode : node;
}

LoopId Schedule::ancestor(LoopId inner, LoopId peer) const {
  while (loops[inner].depth > loops[peer].depth) inner = loops[inner].parent;
  return inner;
}

LoopId Schedule::common(LoopId a, LoopId b) const {
  while (a != b) {
    LoopId& later = a > b ? a : b;
    later = loops[later].parent;
  }
  return a;
}

LoopId Schedule::child_toward(LoopId outer, LoopId inner) const {
  while (loops[inner].parent != outer) inner = loops[inner].parent;
  return inner;
}

std::vector<NodeId> Schedule::output_versions() const {
  std::vector<NodeId> versions;
  versions.reserve(outputs.size());
  for (const Output& output : outputs) versions.push_back(output.version);
  return versions;
}

std::vector<bool> executed(const Graph& graph, const Schedule& schedule, Nodes roots) {
  std::vector<bool> marked(graph.size());
  std::vector<NodeId> pending;
  const auto mark = [&](NodeId node) {
    if (node == kNoNode || marked[node]) return;
    marked[node] = true;
    pending.push_back(node);
  };
  for (const NodeId root : roots) mark(root);
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    for (const NodeId operand : graph.operands(node)) mark(operand);
    const Loop& loop = schedule.loops[schedule.place[node]];
    mark(loop.range == node ? schedule.loops[loop.parent].range : loop.range);
  }
  return marked;
}

}  // namespace uir
