// One element of a shaped value, found by following its position down through fused nodes.

#include "eval/translator.hpp"

namespace uir::eval {

Id Translator::element(NodeId node, const Affine& position) {
  if (graph_.is_scalar(node)) return scalar(node);
  if (builder_.will_retry()) return builder_.constant(0);
  if (const auto last = elements_.find(node);
      last != elements_.end() && last->second.first == position) {
    return last->second.second;
  }
  const bool is_stored = !context_.fusion.fused[node] || memory_.holds(node);
  const Id value = is_stored ? builder_.load(array(node), position) : compute(node, position);
  elements_[node] = {position, value};
  return value;
}

Id Translator::compute(NodeId node, const Affine& position) {
  const Op op = graph_.op(node);
  const Nodes operands = graph_.operands(node);
  const NodeId x = operands[0];
  if (is_elementwise(op)) {
    std::array<Id, 3> values{};
    for (size_t k = 0; k < operands.size(); ++k) values[k] = element(operands[k], position);
    return builder_.apply(op, graph_.dtype(operands.back()), graph_.dtype(node),
                          std::span(values).first(operands.size()));
  }
  if (op == Op::Load) return builder_.load(array(graph_.storage(x)), affine(x) + position);
  if (op == Op::Reshape || op == Op::Stage || op == Op::Force) return element(x, position);
  if (op == Op::Expand && graph_.elements(x) == 1) return element(x, {});
  if (op == Op::Index) {
    std::vector<Affine> at;
    for (const NodeId index : operands.subspan(1)) {
      at.push_back(offset(index, graph_.shape(x)[at.size()] - 1, x));
    }
    return element(x, position_of(graph_.shape(x), at) + position);
  }

  if (auto at = builder_.coordinates(graph_.shape(node), position)) {
    if (op == Op::Stack) return stacked_element(node, *at);
    return op == Op::Pad ? padded_element(node, std::move(*at))
                         : moved_element(node, std::move(*at));
  }
  if (builder_.will_retry()) return builder_.constant(0);
  // A reshape above has cut across this node's axes, and no strides can describe that.
  context_.materialize(node);
  return builder_.load(array(node), position);
}

Id Translator::moved_element(NodeId node, std::vector<Affine> at) {
  const NodeId x = graph_.operand(node);
  const Dims shape = graph_.shape(x);
  std::vector<Affine> source(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (graph_.op(node) == Op::Permute) {
      source[graph_.list(node)[axis]] = std::move(at[axis]);
    } else if (graph_.op(node) == Op::Shrink) {
      const int64_t slack = shape[axis] - graph_.shape(node)[axis];
      source[axis] = at[axis] + offset(graph_.operand(node, axis + 1), slack, x);
    } else if (shape[axis] > 1) {
      source[axis] = std::move(at[axis]);
    }
  }
  return element(x, position_of(shape, source));
}

Id Translator::padded_element(NodeId node, std::vector<Affine> at) {
  const NodeId x = graph_.operand(node);
  const Dims shape = graph_.shape(x);
  const Id zero = builder_.constant(0);
  Id masked = zero;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t last = shape[axis] - 1;
    at[axis].constant -= graph_.list(node)[2 * axis];
    if (at[axis].bounds().within(0, last)) continue;
    if (!at[axis].bounds().meets(0, last)) return zero;
    const Id index = builder_.value_of(at[axis]);
    const Id outside = builder_.apply(Op::Add, DType::Bool, builder_.less(index, zero),
                                      builder_.less(builder_.constant(last), index));
    at[axis] = Affine::of(builder_.select(DType::I32, outside, zero, index), {0, last});
    masked = builder_.apply(Op::Add, DType::Bool, masked, outside);
  }
  return builder_.select(graph_.dtype(x), masked, zero, element(x, position_of(shape, at)));
}

Id Translator::stacked_element(NodeId node, const std::vector<Affine>& at) {
  const Nodes parts = graph_.operands(node);
  const Affine position = position_of(graph_.shape(parts[0]), std::span(at).subspan(1));
  const Bounds reached = at[0].bounds();
  const Id which = builder_.value_of(at[0]);
  Id chosen = element(parts[reached.hi], position);
  for (int64_t k = reached.hi; k > reached.lo; --k) {
    const Id is_earlier = builder_.less(which, builder_.constant(k));
    chosen =
        builder_.select(graph_.dtype(node), is_earlier, element(parts[k - 1], position), chosen);
  }
  return chosen;
}

}  // namespace uir::eval
