// Constants, params, calls and asserts.

#include <algorithm>

#include "base/text.hpp"
#include "elaborate/type_rules.hpp"
#include "ir/arithmetic.hpp"

namespace uir::type_rules {
namespace {

constexpr DTypes kParamTypes{DType::Bool, DType::I32, DType::F32};

Interval read_limits(Arguments& args, DType dtype) {
  const std::vector<Literal> ends = args.literals("limits");
  if (dtype != DType::F32 && ends.size() == 2 && ends[0].dtype == dtype && ends[1].dtype == dtype &&
      as_i32(ends[0].bits) <= as_i32(ends[1].bits)) {
    return {as_i32(ends[0].bits), as_i32(ends[1].bits)};
  }
  throw diagnose(Rule::BadAttribute, args.at_list(),
                 "limits are [lo hi] with lo <= hi, in the param's dtype, which is i32 or bool");
}

NodeId official_param(Arguments& args, DType dtype) {
  std::optional<Interval> limits;
  if (args.count() == 2) limits = read_limits(args, dtype);
  const std::vector<int64_t> shape = args.shape();
  args.expect(0);
  if (shape.size() > 1) {
    throw diagnose(Rule::BadAttribute, args.at_list(), "a param's shape is [] or [k]");
  }
  if (args.word("addrspace") != "ALU") {
    throw diagnose(Rule::BadAttribute, args.at("addrspace"), "a param's addrspace is ALU");
  }
  return args.graph.param(checked_slot(args.number("slot")), dtype, shape, limits);
}

void require_argument(Arguments& args, NodeId param) {
  const Graph& graph = args.graph;
  const uint32_t slot = graph.slot(param);
  const size_t position = size_t{slot} + 1;
  const auto refuse = [&](Location at, std::string message) {
    throw diagnose(Rule::CallArgument, std::move(at), std::move(message))
        .note(fmt::format("param {} of the body", slot), args.module.locate(param));
  };
  if (position >= args.count()) {
    refuse(args.at(), fmt::format("the body uses param {}, but the call has {}", slot,
                                  counted(args.count() - 1, "argument")));
  }
  const NodeId argument = args.node(position);
  if (!graph.same_type(argument, param)) {
    refuse(args.at(position), fmt::format("param {} is {}, but {}", slot,
                                          args.module.describe_type(param), args.typed(position)));
  }
  const auto limits = graph.param_limits(param);
  if (limits && !graph.interval(argument).within(limits->lo, limits->hi)) {
    refuse(args.at(position),
           fmt::format("param {} is limited to {}, but {} can be anywhere in {}", slot,
                       limits->text(), args.text(position), graph.interval(argument).text()));
  }
}

NodeId memory_below(const Graph& graph, NodeId node) {
  while (!is_memory(graph.op(node))) {
    node = *std::ranges::find_if(graph.operands(node),
                                 [&](NodeId operand) { return graph.reaches_memory(operand); });
  }
  return node;
}

bool is_nested_literal(const Graph& graph, NodeId root) {
  std::vector<NodeId> level{root};
  while (graph.op(level.front()) == Op::Stack) {
    std::vector<NodeId> below;
    for (const NodeId node : level) {
      if (graph.op(node) != Op::Stack) return false;
      below.insert(below.end(), graph.operands(node).begin(), graph.operands(node).end());
    }
    std::ranges::sort(below);
    level.assign(below.begin(), std::unique(below.begin(), below.end()));
  }
  return std::ranges::all_of(level, [&](NodeId node) { return graph.op(node) == Op::Const; });
}

}  // namespace

uint32_t checked_slot(int64_t slot) {
  if (slot > UINT32_MAX) throw LimitExceeded("past the limit of {} on a slot's number", UINT32_MAX);
  return slot;
}

void require_distinct_slots(Arguments& args, NodeId node) {
  const Graph& graph = args.graph;
  std::vector<NodeId> params(graph.params(node).begin(), graph.params(node).end());
  const auto slot_of = [&](NodeId param) { return graph.slot(param); };
  std::ranges::stable_sort(params, {}, slot_of);
  const auto clash = std::ranges::adjacent_find(params, {}, slot_of);
  if (clash == params.end()) return;
  const Module& module = args.module;
  throw diagnose(Rule::ParamConflict, args.at(), "{} and {} are both param {} of one expression",
                 module.describe(clash[0]), module.describe(clash[1]), slot_of(*clash))
      .note("declared as " + module.describe_type(clash[0]), module.locate(clash[0]))
      .note("and as " + module.describe_type(clash[1]), module.locate(clash[1]))
      .advise("give one of them another slot, or declare both alike");
}

NodeId constant(Arguments& args) {
  args.expect(1);
  if (args.statement.operands[0].kind != Term::Kind::Word) {
    throw diagnose(Rule::OperandKind, args.at(0), "`const` takes a literal, not a name");
  }
  const Literal literal = args.literal(0);
  const DType to = args.has("dtype") ? args.dtype(kParamTypes) : literal.dtype;
  if (literal.dtype == DType::F32 && to != DType::F32) {
    throw diagnose(Rule::DTypeMismatch, args.at(0), "an f32 literal cannot be a constant of {}",
                   name_of(to))
        .advise("use `cast`");
  }
  return args.graph.constant(to, *compute(Op::Cast, literal.dtype, to, {&literal.bits, 1}));
}

NodeId param(Arguments& args) {
  const DType dtype = args.dtype(kParamTypes);
  if (args.official()) return official_param(args, dtype);
  args.expect(1);
  const std::vector<int64_t> shape = args.has("shape") ? args.shape() : std::vector<int64_t>{};
  if (args.has("shape") && shape.size() != 1) {
    throw diagnose(Rule::BadAttribute, args.at_list(), "a param's shape is [k]")
        .advise("for a scalar, leave `shape=` out");
  }
  return args.graph.param(checked_slot(args.number(0)), dtype, shape);
}

NodeId call(Arguments& args) {
  args.expect_at_least(1);
  std::vector<NodeId> operands(args.count());
  for (size_t at = 0; at < operands.size(); ++at) {
    operands[at] = args.closed_value(at, at == 0 ? "a call's body" : "a call's argument");
  }
  const NodeId body = operands.front();
  if (args.graph.reaches_memory(body)) {
    throw diagnose(Rule::CallMemory, args.at(0), "a call's body cannot touch memory, but {} does",
                   args.text(0))
        .note("it reaches this", args.module.locate(memory_below(args.graph, body)))
        .advise("load the value outside the body, and pass it as an argument");
  }
  if (args.official()) require_distinct_slots(args, body);
  for (const NodeId param : args.graph.params(body)) require_argument(args, param);
  return args.graph.make(Op::Call, operands);
}

NodeId assertion(Arguments& args) {
  args.expect(2);
  const NodeId actual = args.closed_value(0, "an assert");
  const NodeId expected = args.closed_value(1, "an assert");
  require_same_type(args, 0, 1);
  if (args.official() && !is_nested_literal(args.graph, expected)) {
    throw diagnose(Rule::AssertLiteral, args.at(1),
                   "an assert's second operand is a literal, or a nested list of literals");
  }
  return args.graph.make(Op::Assert, {actual, expected});
}

}  // namespace uir::type_rules
