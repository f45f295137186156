// How a Translator refers to nodes that are already computed.

#include "eval/translator.hpp"

namespace uir::eval {

Id Translator::scalar(NodeId node) {
  if (graph_.op(node) == Op::Const) return builder_.constant(graph_.bits(node));
  return is_top_level(node) ? builder_.constant(memory_.scalar(node)) : scalars_.at(node);
}

Affine Translator::affine(NodeId node) {
  if (is_version(graph_.op(node))) return {};
  if (graph_.op(node) == Op::View && is_top_level(node)) return {memory_.scalar(node)};
  if (const auto found = affines_.find(node); found != affines_.end()) return found->second;
  const Id value = scalar(node);
  if (const auto bits = builder_.known(value)) return {as_i32(*bits)};
  const Interval interval = graph_.interval(node);
  return Affine::of(value, {interval.lo, interval.hi});
}

void Translator::note_affine(NodeId node) {
  const Op op = graph_.op(node);
  if (graph_.dtype(node) != DType::I32 || (op != Op::Add && op != Op::Mul)) return;
  const Affine a = affine(graph_.operand(node, 0));
  const Affine b = affine(graph_.operand(node, 1));
  if (op == Op::Mul && !a.is_constant() && !b.is_constant()) return;
  Affine result = op == Op::Add ? a + b : a.is_constant() ? b * a.constant : a * b.constant;
  if (result.terms.size() <= kMostTerms && result.fits_i32()) affines_[node] = std::move(result);
}

Affine Translator::offset(NodeId node, int64_t most, NodeId into) {
  Affine exact = affine(node);
  // Terms that cancel could overflow once they are multiplied by a huge stride.
  const bool can_scale = exact.is_constant() || graph_.elements(into) < (int64_t{1} << 28);
  if (can_scale && exact.bounds().within(0, most)) return exact;
  // A constant that is out of range has a Check before it, so what stands for it is never used.
  return exact.is_constant() ? Affine{} : Affine::of(scalar(node), {0, most});
}

ArrayId Translator::array(NodeId node) {
  if (const auto found = arrays_.find(node); found != arrays_.end()) return found->second;
  return arrays_[node] = builder_.add_array({memory_.block(node).get(), graph_.elements(node)});
}

}  // namespace uir::eval
