// Says why an offset is not provably in range, and how to make it so.

#include <algorithm>

#include "elaborate/type_rules.hpp"

namespace uir::type_rules {
namespace {

/// Steps shown from each end of a long derivation.
constexpr size_t kShownSteps = 6;

struct Step {
  NodeId node = kNoNode;
  NodeId blamed = kNoNode;  ///< The operand to go on with.
  std::string_view remark;
};

int64_t width(Interval interval) { return int64_t{interval.hi} - interval.lo; }

NodeId widest(const Graph& graph, Nodes nodes) {
  const NodeId found = *std::ranges::max_element(nodes, {}, [&](NodeId node) {
    return std::pair(graph.op(node) != Op::Const, width(graph.interval(node)));
  });
  return graph.op(found) == Op::Const ? kNoNode : found;
}

Step step_from(const Graph& graph, NodeId node) {
  const Nodes operands = graph.operands(node);
  const bool known = graph.interval(node) != Interval{};
  const bool official = graph.dialect() == Dialect::Official;
  switch (graph.op(node)) {
    case Op::Const: return {node};
    case Op::Load: return {node, kNoNode, "the prover does not look into memory"};
    case Op::Param: return {node, kNoNode, "nothing more is known of a param"};
    case Op::Range:
      return {node, widest(graph, operands), "a range counts up to its bound less one"};
    case Op::Where:
      return {node, widest(graph, operands.subspan(1)), "both sides count, whatever the condition"};
    case Op::Add:
    case Op::Mul:
    case Op::Max: {
      const NodeId blamed = widest(graph, operands);
      const bool wraps = !known && (blamed == kNoNode || graph.interval(blamed) != Interval{});
      return {node, blamed, wraps ? "it could wrap around" : ""};
    }
    case Op::Div:
    case Op::FloorDiv:
    case Op::Mod:
    case Op::FloorMod:
      if (known) return {node, widest(graph, operands.first(1))};
      return {node, widest(graph, operands.last(1)), "the prover cannot use this divisor"};
    case Op::Index:
      if (graph.op(operands[0]) != Op::Stack) break;
      return {node, widest(graph, graph.operands(operands[0])), "it may be any of the elements"};
    default: break;
  }
  if (official && graph.interval(node) != Interval::whole(graph.dtype(node))) {
    return {node, widest(graph, operands)};
  }
  return {node, kNoNode, "the prover does not see through this op"};
}

Note explain(const Module& module, const Step& step) {
  const Graph& graph = module.graph;
  const Interval interval = graph.interval(step.node);
  std::string text = fmt::format("{} is {}", module.describe(step.node),
                                 interval == Interval{} ? "any i32" : "in " + interval.text());
  if (step.blamed != kNoNode && is_elementwise(graph.op(step.node))) {
    std::vector<std::string> inputs;
    for (const NodeId operand : graph.operands(step.node)) {
      if (graph.dtype(operand) != DType::I32) continue;
      const Interval input = graph.interval(operand);
      inputs.push_back(input == Interval{} ? "any i32" : input.text());
    }
    if (!inputs.empty()) {
      text +=
          fmt::format(", the {} of {}", name_of(graph.op(step.node)), fmt::join(inputs, " and "));
    }
  }
  if (!step.remark.empty()) text += fmt::format(": {}", step.remark);
  return {text, module.locate(step.node)};
}

std::vector<Note> derivation(const Module& module, NodeId offset) {
  std::vector<Step> steps;
  for (NodeId node = offset; node != kNoNode; node = steps.back().blamed) {
    steps.push_back(step_from(module.graph, node));
  }
  std::vector<Note> notes;
  for (size_t at = 0; at < steps.size(); ++at) {
    if (at < kShownSteps || at + kShownSteps >= steps.size()) {
      notes.push_back(explain(module, steps[at]));
    } else if (at == kShownSteps) {
      notes.push_back({fmt::format("... and so on, for {} more", steps.size() - 2 * kShownSteps)});
    }
  }
  return notes;
}

/// Statements that limit `operand` to 0..`most`. There is no `min`, so it negates twice.
std::string clamp(const std::string& operand, const std::string& stem, Interval known,
                  int64_t most) {
  std::string lines;
  std::string last = operand;
  const auto then = [&](std::string_view suffix, std::string_view op, int64_t literal) {
    const std::string name = fmt::format("%{}_{}", stem, suffix);
    lines += fmt::format("\n  {} = {} {} {}", name, op, last, literal);
    last = name;
  };
  if (known.lo < 0) then("raised", "max", 0);
  if (known.hi > most) {
    then("negated", "mul", -1);
    then("capped", "max", -most);
    then("clamped", "mul", -1);
  }
  return fmt::format(
      "if that is not a slip in a bound or a stride, clamp it and use {}:{}\n"
      "(a `where` is no clamp: the prover ignores its condition)",
      last, lines);
}

}  // namespace

void require_in_range(Arguments& args, Rule rule, size_t position, int64_t size, int64_t extent) {
  const NodeId offset = args.node(position);
  const Interval known = args.graph.interval(offset);
  const int64_t most = extent - size;
  if (known.within(0, most)) return;
  if (most < 0) {
    throw args.with_definition(
        diagnose(rule, args.at_list(), "{} elements do not fit in {}", size, extent), 0);
  }

  const bool literal = args.graph.op(offset) == Op::Const;
  Diagnostic error =
      diagnose(rule, args.at(position), "cannot prove that the {} {} is in [0, {}]: {}",
               rule == Rule::IndexUnprovable ? "index" : "offset", args.text(position), most,
               literal               ? "it is not"
               : known == Interval{} ? "it could be any i32"
                                     : "it spans " + known.text());
  if (!literal) {
    error.notes = derivation(args.module, offset);
    const std::string stem = args.statement.name + (position > 1 ? fmt::to_string(position) : "");
    error.help = clamp(args.text(position), stem, known, most);
  }
  throw std::move(error).note(
      fmt::format("{}; this takes {} of {} elements", args.typed(0), size, extent));
}

}  // namespace uir::type_rules
