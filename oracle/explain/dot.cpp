// Labels are made of names, numbers and brackets, so none needs escaping.

#include "explain/captions.hpp"
#include "explain/explain.hpp"

namespace uir {
namespace {

std::string_view fill_of(Op op) {
  if (is_memory(op)) return "#dbeafe";
  if (is_effect(op) || op == Op::Assert) return "#fde68a";
  return op == Op::Range ? "#bbf7d0" : "white";
}

void draw_node(const Program& program, const Captions& captions, NodeId node, std::string& dot) {
  const Op op = program.graph.op(node);
  if (op == Op::Const) return;
  const auto interval = captions.interval(node);
  dot += fmt::format("  n{} [label=\"{} = {}\\n{}{}\", fillcolor=\"{}\"];\n", node,
                     captions.label(node), captions.text(node), program.describe_type(node),
                     interval ? " in " + interval->text() : "", fill_of(op));
}

void draw_block(const Program& program, const Captions& captions, LoopId loop, std::string& dot) {
  for (const NodeId node : program.schedule.loops[loop].body) {
    draw_node(program, captions, node, dot);
    if (program.graph.op(node) != Op::End) continue;
    const NodeId range = program.graph.closed_range(node);
    dot += fmt::format("  subgraph cluster_{} {{\n  label=\"loop {}\"; style=rounded;\n", node,
                       captions.label(range));
    draw_node(program, captions, range, dot);
    draw_block(program, captions, program.schedule.place[range], dot);
    dot += "  }\n";
  }
}

}  // namespace

std::string explain_dot(const Program& program) {
  const Graph& graph = program.graph;
  std::string dot =
      "digraph program {\n  node [shape=box, style=\"rounded,filled\", fontname=monospace];\n";
  draw_block(program, Captions(program), kTopLevel, dot);
  for (NodeId node = 0; node < graph.size(); ++node) {
    if (program.schedule.place[node] == kNowhere) continue;
    for (const NodeId operand : graph.operands(node)) {
      if (graph.op(operand) == Op::Const) continue;
      dot += fmt::format("  n{} -> n{}{};\n", operand, node,
                         is_effect(graph.op(operand)) ? " [style=dashed]" : "");
    }
  }
  return dot + "}\n";
}

}  // namespace uir
