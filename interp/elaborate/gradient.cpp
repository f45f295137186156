// Reverse-mode differentiation. The order of every sum is part of the language.

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "elaborate/formula.hpp"
#include "elaborate/type_rules.hpp"

namespace uir::type_rules {
namespace {

using Sizes = std::vector<int64_t>;

class Differentiator {
 public:
  Differentiator(Arguments& args, NodeId x) : args_(args), graph_(args.graph), x_(x) {}

  NodeId differentiate(NodeId y) {
    const std::vector<NodeId> path = find_path(y);
    if (on_path_[y]) {
      for (const NodeId node : path) require_differentiable(node);
      sums_[y] = graph_.constant(1.0F);
      std::for_each(path.rbegin(), path.rend(), [&](NodeId node) { send_shares(node); });
    }
    if (sums_.contains(x_)) return sums_[x_];
    return Formula(graph_, graph_.shape(x_)).constant(DType::F32, to_bits(0.0F));
  }

 private:
  /// The nodes other than X that are on the path and below Y, in post-order.
  std::vector<NodeId> find_path(NodeId y) {
    std::vector<NodeId> path;
    on_path_[x_] = true;
    // A node older than X cannot reach it, so earlier training steps are never walked.
    const auto unseen = [&](NodeId node) { return node > x_ && !on_path_.contains(node); };
    std::vector<std::pair<NodeId, size_t>> stack;
    if (unseen(y)) stack.emplace_back(y, 0);
    while (!stack.empty()) {
      const auto [node, next] = stack.back();
      const Nodes inputs = graph_.operands(node).subspan(graph_.op(node) == Op::Call ? 1 : 0);
      if (next < inputs.size()) {
        ++stack.back().second;
        if (unseen(inputs[next])) stack.emplace_back(inputs[next], 0);
        continue;
      }
      stack.pop_back();
      const bool on = graph_.op(node) != Op::Detach &&
                      std::ranges::any_of(inputs, [&](NodeId input) { return on_path_[input]; });
      on_path_[node] = on;
      if (on) path.push_back(node);
    }
    return path;
  }

  [[noreturn]] void refuse(NodeId node, std::string_view obstacle) const {
    throw diagnose(Rule::GradientPath, args_.at(), "a gradient cannot pass through {}", obstacle)
        .note(fmt::format("this lies between {} and {}", args_.text(1), args_.text(0)),
              args_.module.locate(node))
        .advise("compute it another way, or `detach` what goes into it");
  }

  void require_differentiable(NodeId node) const {
    const Op op = graph_.op(node);
    if (is_elementwise(op) || is_movement(op) || op == Op::Reduce || op == Op::Stage ||
        op == Op::Stack || op == Op::Index) {
      return;
    }
    refuse(node, fmt::format("`{}`", name_of(op)));
  }

  void send_shares(NodeId node) {
    if (!sums_.contains(node)) return;
    const NodeId g = sums_[node];
    if (graph_.op(node) == Op::Reduce && graph_.fold(node) == Op::Mul) {
      refuse(node, "`reduce op=mul`");
    }
    if (graph_.op(node) == Op::Shrink || graph_.op(node) == Op::Index) placement_pads(node);
    for (size_t at = 0; at < graph_.operands(node).size(); ++at) {
      const NodeId operand = graph_.operand(node, at);
      if (graph_.dtype(operand) != DType::F32 || !on_path_[operand]) continue;
      const NodeId share = is_elementwise(graph_.op(node)) ? elementwise_share(node, at, g)
                                                           : moved_share(node, at, g);
      const auto [sum, first] = sums_.try_emplace(operand, share);
      if (!first) sum->second = graph_.make(Op::Add, {sum->second, share});
    }
  }

  NodeId elementwise_share(NodeId node, size_t at, NodeId sum) {
    Formula of(graph_, graph_.shape(node));
    const auto g = of(sum);
    const auto u = of(node);
    const auto a = of(graph_.operand(node, at));
    const auto other = [&] { return of(graph_.operand(node, 1 - at)); };
    switch (graph_.op(node)) {
      case Op::Mul: return (g * other()).id;
      case Op::Max: return select(other() < a, g, select(a < other(), 0.0F, g * 0.5F)).id;
      case Op::Recip: return (g * (u * u * -1.0F)).id;
      case Op::Where: {
        const auto condition = of(graph_.operand(node));
        return (at == 1 ? select(condition, g, 0.0F) : select(condition, 0.0F, g)).id;
      }
      case Op::Exp2: return (g * (u * 0.6931472F)).id;
      case Op::Log2: return (g * recip(a * 0.6931472F)).id;
      case Op::Sqrt: return (g * recip(u * 2.0F)).id;
      case Op::Sin: return (g * a.apply(Op::Sin, DType::F32, a + 1.5707964F)).id;
      default: return sum;
    }
  }

  NodeId moved_share(NodeId node, size_t at, NodeId g) {
    const NodeId a = graph_.operand(node, at);
    const Dims shape = graph_.shape(a);
    switch (graph_.op(node)) {
      case Op::Stage: return graph_.make(Op::Stage, {g});
      case Op::Reshape: return graph_.make(Op::Reshape, g, shape);
      case Op::Permute: {
        Sizes inverse(shape.size());
        for (size_t axis = 0; axis < shape.size(); ++axis) inverse[graph_.list(node)[axis]] = axis;
        return graph_.make(Op::Permute, g, inverse);
      }
      case Op::Pad: {
        std::vector operands{g};
        for (size_t axis = 0; axis < shape.size(); ++axis) {
          operands.push_back(graph_.constant(static_cast<int32_t>(graph_.list(node)[2 * axis])));
        }
        return graph_.make(Op::Shrink, operands, shape);
      }
      case Op::Shrink: return graph_.make(Op::Pad, g, placement_pads(node));
      case Op::Index: return graph_.make(Op::Pad, with_rank(g, shape.size()), placement_pads(node));
      case Op::Stack: return graph_.make(Op::Index, {g, graph_.constant(static_cast<int32_t>(at))});
      case Op::Expand: return sum_grown_axes(g, shape);
      default: return reduce_share(node, g);
    }
  }

  /// The pads that put the result of a Shrink or an Index back where it was taken from.
  Sizes placement_pads(NodeId node) const {
    const Dims whole = graph_.shape(graph_.operand(node));
    const Nodes offsets = graph_.operands(node).subspan(1);
    Sizes pads(2 * whole.size());
    for (size_t axis = 0; axis < offsets.size(); ++axis) {
      const int64_t taken = graph_.op(node) == Op::Index ? 1 : graph_.shape(node)[axis];
      const int64_t before = graph_.integer(offsets[axis]).value_or(-1);
      if (before < 0 || before + taken > whole[axis]) {
        refuse(node, "an offset or an index that is not a constant in range");
      }
      pads[2 * axis] = before;
      pads[2 * axis + 1] = whole[axis] - before - taken;
    }
    return pads;
  }

  NodeId sum_grown_axes(NodeId g, Dims before) {
    if (before.empty()) {
      return graph_.reduce(graph_.make(Op::Reshape, g, Sizes{graph_.elements(g)}), Op::Add, 1);
    }
    const Dims grown = graph_.shape(g);
    Sizes order(before.size());
    std::iota(order.begin(), order.end(), 0);
    const auto kept = std::stable_partition(
        order.begin(), order.end(), [&](int64_t axis) { return before[axis] != grown[axis]; });
    if (kept == order.begin()) return g;
    const NodeId summed =
        graph_.reduce(graph_.make(Op::Permute, g, order), Op::Add, kept - order.begin());
    return graph_.make(Op::Reshape, summed, before);
  }

  NodeId reduce_share(NodeId node, NodeId g) {
    const NodeId a = graph_.operand(node);
    const Dims shape = graph_.shape(a);
    const auto spread = [&](NodeId value) {
      return graph_.make(Op::Expand, with_rank(value, shape.size()), shape);
    };
    if (graph_.fold(node) == Op::Add) return spread(g);
    // Elements that tie for the maximum split the share.
    Formula of(graph_, shape);
    const auto hit = to_f32(!(of(a) < of(spread(node))));
    const NodeId ties = graph_.reduce(hit.id, Op::Add, graph_.popped(node));
    return (of(spread(graph_.make(Op::Mul, {g, graph_.make(Op::Recip, {ties})}))) * hit).id;
  }

  /// Reshaped with leading 1s.
  NodeId with_rank(NodeId value, size_t rank) {
    Sizes shape(rank - graph_.rank(value), 1);
    shape.insert(shape.end(), graph_.shape(value).begin(), graph_.shape(value).end());
    return graph_.make(Op::Reshape, value, shape);
  }

  Arguments& args_;
  Graph& graph_;
  NodeId x_;
  std::unordered_map<NodeId, bool> on_path_;
  std::unordered_map<NodeId, NodeId> sums_;
};

}  // namespace

NodeId gradient(Arguments& args) {
  args.expect(2);
  const Graph& graph = args.graph;
  const NodeId y = args.closed_value(0, "an operand of `gradient`");
  const NodeId x = args.closed_value(1, "an operand of `gradient`");
  if (graph.dtype(y) != DType::F32 || !graph.is_scalar(y)) {
    throw diagnose(Rule::GradientOperand, args.at(0), "a gradient is of an f32 scalar, but {}",
                   args.typed(0));
  }
  if (graph.dtype(x) != DType::F32 || graph.op(x) == Op::Const) {
    throw diagnose(Rule::GradientOperand, args.at(1),
                   "a gradient is with respect to an f32 value other than a constant, but {}{}",
                   args.typed(1), graph.op(x) == Op::Const ? " and constant" : "");
  }
  return Differentiator(args, x).differentiate(y);
}

}  // namespace uir::type_rules
