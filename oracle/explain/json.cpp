#include <nlohmann/json.hpp>

#include "explain/captions.hpp"
#include "explain/explain.hpp"

namespace uir {
namespace {

std::string_view kind_word(Op op) {
  if (op == Op::Const) return "constant";
  if (is_memory(op)) return "memory";
  if (is_effect(op)) return "effect";
  return op == Op::Assert ? "assert" : "value";
}

nlohmann::json node_json(const Program& program, const Captions& captions, NodeId node) {
  const Graph& graph = program.graph;
  nlohmann::json entry;
  entry["id"] = node;
  entry["name"] = program.name_of(node);
  entry["label"] = captions.label(node);
  entry["op"] = name_of(graph.op(node));
  entry["text"] = captions.text(node);
  entry["type"] = type_text(graph.dtype(node), graph.shape(node));
  entry["kind"] = kind_word(graph.op(node));
  entry["line"] = program.line_of(node);
  entry["operands"] = std::vector(graph.operands(node).begin(), graph.operands(node).end());
  entry["loop"] = program.schedule.place[node];
  if (const auto known = captions.interval(node)) entry["interval"] = {known->lo, known->hi};
  if (graph.op(node) == Op::Load) entry["reason"] = captions.reason(node);
  return entry;
}

nlohmann::json loop_json(const Program& program, LoopId id) {
  const Loop& loop = program.schedule.loops[id];
  const auto unless_top = [&](uint32_t value) {
    return id == kTopLevel ? nlohmann::json() : nlohmann::json(value);
  };
  nlohmann::json entry;
  entry["id"] = id;
  entry["parent"] = unless_top(loop.parent);
  entry["range"] = unless_top(loop.range);
  entry["end"] = unless_top(loop.end);
  entry["axis"] = name_of(id == kTopLevel ? Axis::Loop : program.graph.axis(loop.range));
  entry["body"] = loop.body;
  return entry;
}

}  // namespace

nlohmann::json explain_json(const Program& program) {
  const Captions captions(program);
  nlohmann::json whole;
  nlohmann::json& nodes = whole["nodes"] = nlohmann::json::array();
  for (NodeId node = 0; node < program.graph.size(); ++node) {
    if (program.schedule.place[node] != kNowhere)
      nodes.push_back(node_json(program, captions, node));
  }
  for (LoopId loop = 0; loop < program.schedule.loops.size(); ++loop) {
    whole["loops"].push_back(loop_json(program, loop));
  }
  return whole;
}

}  // namespace uir
