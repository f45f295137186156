#include "shape/check.hpp"

#include <numeric>
#include <unordered_map>

#include "shape/evaluate.hpp"
#include "shape/notation.hpp"
#include "shape/rules.hpp"
#include "syntax/statement.hpp"

namespace uir::shape {
namespace {

/// The shape whose extent on each axis is `dim(axis)`.
template <class MakeDim>
ShapeExpr each_axis(size_t rank, MakeDim dim) {
  Dims result;
  for (size_t axis = 0; axis < rank; ++axis) result.dims.push_back(dim(axis));
  return result;
}

Dim operand_extent(size_t axis) { return Extent{0, static_cast<uint8_t>(axis)}; }

OpRule without_leading_axes(size_t count) {
  Reduce rule{0, std::vector<int64_t>(count), false};
  std::iota(rule.axes.begin(), rule.axes.end(), 0);
  return rule;
}

/// All extents but the last are as asked, and the element count gives the last.
ShapeExpr reshape_rule(size_t operand_rank, const Extents& asked) {
  return each_axis(asked.size(), [&](size_t axis) -> Dim {
    if (axis + 1 < asked.size()) return Const{asked[axis]};
    Dim elements = Const{1};
    for (size_t i = 0; i < operand_rank; ++i) {
      elements = Binary{Arithmetic::Mul, std::move(elements), operand_extent(i)};
    }
    const int64_t others = element_count(std::span(asked).first(axis));
    return Binary{Arithmetic::Div, std::move(elements), Const{others}};
  });
}

Extents extents_of(const Graph& graph, NodeId node) {
  return {graph.shape(node).begin(), graph.shape(node).end()};
}

/// The rule of an op that makes a new shape from that of its first operand.
Expression movement_rule(const Graph& graph, NodeId node) {
  const Extents asked = extents_of(graph, node);
  const Extents given = extents_of(graph, graph.operand(node));
  const size_t count = graph.operands(node).size();
  if (std::max(asked.size(), given.size()) > kLast) {
    throw LimitExceeded("a shape expression reaches at most {} axes", kLast);
  }
  const auto as_asked = [&](size_t axis) { return Const{axis < asked.size() ? asked[axis] : 0}; };
  switch (graph.op(node)) {
    case Op::Stack:
      return each_axis(given.size() + 1, [&](size_t axis) {
        return axis == 0 ? Const{static_cast<int64_t>(count)} : operand_extent(axis - 1);
      });
    case Op::Index: return count == 2 ? Gather{0, 1, 0} : without_leading_axes(count - 1);
    case Op::Reduce: return without_leading_axes(graph.popped(node));
    case Op::Reshape: return reshape_rule(given.size(), asked);
    case Op::Permute:
      return each_axis(given.size(),
                       [&](size_t axis) { return operand_extent(graph.list(node)[axis]); });
    case Op::Pad:
      return each_axis(given.size(), [&](size_t axis) {
        const int64_t added = graph.list(node)[2 * axis] + graph.list(node)[2 * axis + 1];
        return Binary{Arithmetic::Add, operand_extent(axis), Const{added}};
      });
    case Op::Expand:
      if (given.empty()) return each_axis(asked.size(), as_asked);
      return each_axis(given.size(), [&](size_t axis) {
        return given[axis] == 1 ? as_asked(axis) : operand_extent(axis);
      });
    default: return each_axis(given.size(), as_asked);
  }
}

/// Holds `shaped` against the rule over `operands`, and blames `node`.
void hold(const Graph& graph, NodeId node, NodeId shaped, const Expression& rule, Nodes operands,
          CheckResult& result) {
  Inputs inputs;
  for (const NodeId operand : operands) inputs.operands.push_back(extents_of(graph, operand));
  std::string outcome;
  try {
    const std::optional<Extents> computed = output_shape(rule, inputs);
    if (consistent(extents_of(graph, shaped), computed)) return;
    outcome = "gives " + list_text(computed.value_or(Extents{}));
  } catch (const Decline& decline) {
    outcome = fmt::format("declines: {}", decline.what());
  }
  result.mismatches.push_back(
      {node, fmt::format("the shape is {}, but {} {}", list_text(graph.shape(shaped)),
                         to_text(rule), outcome)});
}

}  // namespace

std::optional<Expression> rule_of(const Graph& graph, NodeId node) {
  const Op op = graph.op(node);
  if (op == Op::Param || op == Op::Buffer || op == Op::Alloc || op == Op::View) return std::nullopt;
  if (op == Op::Const || op == Op::Range || graph.dtype(node) == DType::Void) {
    return ShapeExpr{Dims{}};
  }
  if (is_movement(op) || op == Op::Stack || op == Op::Index || op == Op::Reduce) {
    return movement_rule(graph, node);
  }
  return ShapeExpr{SameAs{0}};
}

CheckResult check(const Graph& graph) {
  const Expression same = ShapeExpr{SameAs{0}};
  CheckResult result;
  for (NodeId node = 0; node < graph.size(); ++node) {
    const std::optional<Expression> rule = rule_of(graph, node);
    if (!rule) continue;
    ++result.nodes;
    const Nodes operands = graph.operands(node);
    hold(graph, node, node, *rule, operands.first(std::min<size_t>(operands.size(), 2)), result);

    // Nothing broadcasts, so these ops take operands of one shape.
    const Op op = graph.op(node);
    if (!is_elementwise(op) && op != Op::Stack && op != Op::Store && op != Op::Assert) continue;
    for (size_t i = 1; i < operands.size(); ++i) {
      hold(graph, node, operands[i], same, operands.first(1), result);
    }
  }
  return result;
}

CheckResult check(const Module& module) {
  CheckResult result = check(module.graph);
  std::unordered_map<std::string_view, NodeId> nodes;
  for (const Binding& binding : module.bindings) nodes[module.name_of(binding)] = binding.node;
  const auto hold_sugar = [&](const Statement& statement) {
    if (statement.op != "matmul" && statement.op != "gradient") return;
    std::vector<NodeId> operands;
    for (const Term& term : statement.operands) {
      if (term.kind != Term::Kind::Name) return;
      operands.push_back(nodes.at(term.text));
    }
    const Expression rule =
        statement.op == "matmul" ? Expression(OpRule{Matmul{0, 1}}) : ShapeExpr{SameAs{1}};
    const NodeId node = nodes.at(statement.name);
    hold(module.graph, node, node, rule, operands, result);
  };
  read_statements(module.source, module.dialect(), module.graph.limits(), hold_sugar,
                  [](Diagnostic fault, Span) { throw InvalidProgram(std::move(fault)); });
  return result;
}

}  // namespace uir::shape
