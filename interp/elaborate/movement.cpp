// Ops that rearrange or fold whole values.

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "elaborate/type_rules.hpp"

namespace uir::type_rules {
namespace {

NodeId moved_operand(Arguments& args) {
  args.expect(1);
  return args.closed_value(0, "the operand of a movement op, a reduce or a stage");
}

[[noreturn]] void does_not_fit(Arguments& args, std::string_view rule) {
  throw args.with_definition(
      diagnose(Rule::BadMovement, args.at_list(), "{}, and {}", rule, args.typed(0)), 0);
}

NodeId view(Arguments& args, Dims shape) {
  args.expect(2);
  const std::array operands{args.memory(0), args.i32_scalar(1, "an offset")};
  if (shape.size() > 1) does_not_fit(args, "a view of memory has the shape [] or [k]");
  require_in_range(args, Rule::ShrinkUnprovable, 1, element_count(shape),
                   args.graph.elements(operands[0]));
  return args.graph.make(Op::View, operands, shape);
}

}  // namespace

NodeId stack(Arguments& args) {
  if (!args.official()) args.expect_at_least(1);
  return args.stack();
}

NodeId index(Arguments& args) {
  args.expect_at_least(2);
  std::vector operands{args.value(0)};
  const Dims shape = args.graph.shape(operands[0]);
  if (args.count() - 1 > shape.size()) {
    throw diagnose(Rule::ShapeMismatch, args.at(shape.size() + 1),
                   "`index` takes at most one index for each axis, and {}", args.typed(0));
  }
  for (size_t at = 1; at < args.count(); ++at) {
    operands.push_back(args.i32_scalar(at, "an index"));
    if (args.official()) require_in_range(args, Rule::IndexUnprovable, at, 1, shape[at - 1]);
  }
  return args.graph.make(Op::Index, operands);
}

NodeId reshape(Arguments& args) {
  const std::vector<int64_t> shape = args.shape();
  const NodeId x = moved_operand(args);
  if (element_count(shape) != args.graph.elements(x)) {
    does_not_fit(args, fmt::format("`reshape` keeps the number of elements, but {} has {}",
                                   list_text(shape), element_count(shape)));
  }
  return args.graph.make(Op::Reshape, x, shape);
}

NodeId permute(Arguments& args) {
  const std::vector<int64_t> order = args.sizes("order");
  const NodeId x = moved_operand(args);
  std::vector<int64_t> axes(args.graph.rank(x));
  std::iota(axes.begin(), axes.end(), 0);
  if (!std::ranges::is_permutation(order, axes)) {
    does_not_fit(args, "the order lists each axis once, counting from 0");
  }
  return args.graph.make(Op::Permute, x, order);
}

NodeId pad(Arguments& args) {
  const std::vector<int64_t> pads = args.sizes("pads");
  const NodeId x = moved_operand(args);
  if (pads.size() != 2 * args.graph.rank(x)) {
    does_not_fit(args, "the pads are two numbers for each axis, before and after");
  }
  return args.graph.make(Op::Pad, x, pads);
}

NodeId shrink(Arguments& args) {
  const std::vector<int64_t> shape = args.shape();
  args.expect_at_least(1);
  if (is_memory(args.graph.op(args.node(0)))) return view(args, shape);

  std::vector operands{args.value(0)};
  const Dims whole = args.graph.shape(operands[0]);
  if (shape.size() != whole.size()) does_not_fit(args, "a `shrink` of a value keeps its rank");
  args.expect(whole.size() + 1);
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    operands.push_back(args.i32_scalar(axis + 1, "an offset"));
    if (args.official()) args.closed_value(axis + 1, "an offset into a value");
    require_in_range(args, Rule::ShrinkUnprovable, axis + 1, shape[axis], whole[axis]);
  }
  return args.graph.make(Op::Shrink, operands, shape);
}

NodeId expand(Arguments& args) {
  const std::vector<int64_t> shape = args.shape();
  const NodeId x = moved_operand(args);
  if (shape.empty()) does_not_fit(args, "`expand` needs at least one axis");
  const auto can_grow = [](int64_t from, int64_t to) { return from == 1 || from == to; };
  if (!args.graph.is_scalar(x) && !std::ranges::equal(args.graph.shape(x), shape, can_grow)) {
    does_not_fit(args, "`expand` keeps the rank and grows only axes of size 1");
  }
  return args.graph.make(Op::Expand, x, shape);
}

NodeId reduce(Arguments& args) {
  moved_operand(args);
  const NodeId x = args.value(0, {DType::I32, DType::F32});
  constexpr std::array kFolds{Op::Add, Op::Mul, Op::Max};
  const auto* fold = std::ranges::find(kFolds, args.word("op"), [](Op op) { return name_of(op); });
  if (fold == kFolds.end()) {
    throw diagnose(Rule::BadAttribute, args.at("op"), "`reduce` folds with add, mul or max");
  }
  const size_t popped = args.has("pop") ? args.number("pop") : 1;
  if (popped < 1 || popped > args.graph.rank(x)) {
    throw diagnose(Rule::BadMovement, args.has("pop") ? args.at("pop") : args.at(0),
                   "`reduce` pops from one axis up to the rank, but pop is {} and {}", popped,
                   args.typed(0));
  }
  return args.graph.reduce(x, *fold, popped);
}

NodeId stage(Arguments& args) { return args.graph.make(Op::Stage, {moved_operand(args)}); }

NodeId matmul(Arguments& args) {
  args.expect(2);
  Graph& graph = args.graph;
  args.value(0, {DType::I32, DType::F32});
  const NodeId a = args.closed_value(0, "an operand of `matmul`");
  const NodeId b = args.closed_value(1, "an operand of `matmul`");
  if (graph.dtype(a) != graph.dtype(b)) require_same_type(args, 0, 1);
  if (graph.rank(a) != 2 || graph.rank(b) != 2 || graph.shape(a)[1] != graph.shape(b)[0]) {
    throw diagnose(Rule::ShapeMismatch, args.at(), "`matmul` takes [M K] and [K N], but {} and {}",
                   args.typed(0), args.typed(1));
  }
  using List = std::array<int64_t, 3>;
  const List kmn{graph.shape(a)[1], graph.shape(a)[0], graph.shape(b)[1]};
  const auto [k, m, n] = kmn;
  const NodeId columns =
      graph.make(Op::Permute, graph.make(Op::Reshape, a, List{m, k, 1}), List{1, 0, 2});
  const NodeId left = graph.make(Op::Expand, columns, kmn);
  const NodeId right = graph.make(Op::Expand, graph.make(Op::Reshape, b, List{k, 1, n}), kmn);
  return graph.reduce(graph.make(Op::Mul, {left, right}), Op::Add, 1);
}

}  // namespace uir::type_rules
