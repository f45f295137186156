#include "elaborate/module.hpp"

#include <algorithm>

namespace uir {

NodeId Module::find(std::string_view name) const {
  const auto found = std::ranges::find_if(bindings, [&](auto& b) { return name_of(b) == name; });
  return found == bindings.end() ? kNoNode : found->node;
}

std::unordered_map<std::string_view, NodeId> Module::nodes_by_name() const {
  std::unordered_map<std::string_view, NodeId> nodes;
  for (const Binding& binding : bindings) nodes[name_of(binding)] = binding.node;
  return nodes;
}

std::string_view Module::name_of(NodeId node) const {
  const Origin origin = graph.origin(node);
  return origin.named ? name_of(bindings[origin.binding]) : "";
}

std::string Module::describe(NodeId node) const {
  const Origin origin = graph.origin(node);
  const std::string_view name = name_of(bindings[origin.binding]);
  if (origin.named) return fmt::format("%{}", name);
  if (graph.op(node) == Op::Const) return literal_text(graph.dtype(node), graph.bits(node));
  return fmt::format("the {} in %{}", uir::name_of(graph.op(node)), name);
}

std::string Module::describe(Nodes nodes) const {
  std::string text;
  for (const NodeId& node : nodes) {
    if (!text.empty()) text += &node == &nodes.back() ? " and " : ", ";
    text += describe(node);
  }
  return text;
}

std::string Module::describe_type(NodeId node) const {
  const Op op = graph.op(node);
  if (is_effect(op)) return "an effect";
  if (op == Op::Assert) return "an assert";
  if (graph.dtype(node) == DType::Void) return "an empty list";
  return type_text(graph.dtype(node), graph.shape(node)) + (is_memory(op) ? " memory" : "");
}

Location Module::locate(NodeId node) const {
  return source.locate(bindings[graph.origin(node).binding].statement);
}

uint32_t Module::line_of(NodeId node) const {
  return source.line_of(bindings[graph.origin(node).binding].statement.offset);
}

Diagnostic Module::with_open_ranges(Diagnostic error, NodeId node) const {
  for (const NodeId range : graph.open_ranges(node)) {
    error.notes.push_back({describe(range) + " is open", locate(range)});
  }
  return error;
}

}  // namespace uir
