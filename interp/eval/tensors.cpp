// The loops that compute every element of a value.

#include <limits>

#include "eval/translator.hpp"

namespace uir::eval {
namespace {

/// A fold this short, such as a pooling window, is written out.
constexpr int64_t kLongestUnrolledFold = 9;

/// Folding from this gives the same bits as folding from the first element.
Bits identity_of(Op fold, DType dtype) {
  const bool real = dtype == DType::F32;
  if (fold == Op::Add) return real ? to_bits(-0.0F) : 0;
  if (fold == Op::Mul) return real ? to_bits(1.0F) : 1;
  return real ? to_bits(-std::numeric_limits<float>::infinity()) : to_bits(INT32_MIN);
}

}  // namespace

void Translator::fill(ArrayId target, NodeId node) {
  switch (graph_.op(node)) {
    case Op::Reduce: return fill_reduce(target, node);
    case Op::Pad: return fill_pad(target, node);
    case Op::Stack: {
      int64_t start = 0;
      for (const NodeId part : graph_.operands(node)) {
        sweep(graph_.elements(part),
              [&](const Affine& at) { builder_.store(target, at + start, element(part, at)); });
        start += graph_.elements(part);
      }
      return;
    }
    default:
      sweep(graph_.elements(node),
            [&](const Affine& at) { builder_.store(target, at, compute(node, at)); });
  }
}

void Translator::fill_reduce(ArrayId target, NodeId node) {
  const NodeId x = graph_.operand(node);
  const Op fold = graph_.fold(node);
  const DType dtype = graph_.dtype(node);
  const int64_t outputs = graph_.elements(node);
  const int64_t length = graph_.elements(x) / outputs;
  if (length <= kLongestUnrolledFold) {
    sweep(outputs, [&](const Affine& at) {
      Id total = element(x, at);
      for (int64_t k = 1; k < length; ++k) {
        total = builder_.apply(fold, dtype, total, element(x, at + k * outputs));
      }
      builder_.store(target, at, total);
    });
    return;
  }
  fill_constant(target, identity_of(fold, dtype));
  builder_.sweep(outputs, length, [&](const Affine& at, const Affine& k) {
    elements_.clear();
    const Id next = element(x, k * outputs + at);
    builder_.store(target, at, builder_.apply(fold, dtype, builder_.load(target, at), next));
  });
}

void Translator::fill_pad(ArrayId target, NodeId node) {
  const NodeId x = graph_.operand(node);
  fill_constant(target, 0);
  sweep(graph_.elements(x), [&](const Affine& position) {
    auto at = builder_.coordinates(graph_.shape(x), position);
    if (!at) return;
    for (size_t axis = 0; axis < at->size(); ++axis) {
      (*at)[axis].constant += graph_.list(node)[2 * axis];
    }
    builder_.store(target, position_of(graph_.shape(node), *at), element(x, position));
  });
}

void Translator::fill_constant(ArrayId target, Bits bits) {
  sweep(routine().arrays[target].size,
        [&](const Affine& at) { builder_.store(target, at, builder_.constant(bits)); });
}

void Translator::sweep(int64_t count, const std::function<void(const Affine&)>& body) {
  builder_.sweep(count, 1, [&](const Affine& position, const Affine&) {
    elements_.clear();
    body(position);
  });
}

}  // namespace uir::eval
