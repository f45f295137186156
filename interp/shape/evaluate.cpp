#include "shape/evaluate.hpp"

#include <algorithm>

#include "shape/rules.hpp"

namespace uir::shape {
namespace {

using DimValue = std::optional<int64_t>;
using ShapeValue = std::optional<Extents>;

template <class T>
const T& input_at(const std::vector<T>& inputs, uint8_t position, Reason otherwise) {
  if (position >= inputs.size()) throw Decline(otherwise, {position, std::ssize(inputs)});
  return inputs[position];
}

const Extents& operand_at(const Inputs& inputs, uint8_t operand) {
  return input_at(inputs.operands, operand, Reason::OperandOutOfRange);
}

int64_t resolve_axis(uint8_t axis, const Extents& shape) {
  const int64_t rank = std::ssize(shape);
  const int64_t resolved = axis == kLast ? rank - 1 : axis;
  if (resolved < 0 || resolved >= rank) throw Decline(Reason::AxisOutOfRange, {axis, rank});
  return resolved;
}

bool has_symbolic(const Extents& shape) { return std::ranges::count(shape, kSymbolic) > 0; }

void require_no_negative(const Extents& shape) {
  for (const int64_t extent : shape) {
    if (extent < 0) throw Decline(Reason::NegativeExtent, {extent});
  }
}

/// Like the compiler's builtins, says whether it overflowed.
bool floor_div_overflow(int64_t left, int64_t right, int64_t* result) {
  if (right == 0) throw Decline(Reason::DivideByZero);
  if (right == -1) return __builtin_sub_overflow(0, left, result);
  const bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
  *result = left / right - (rounded_up ? 1 : 0);
  return false;
}

DimValue eval_binary(const Binary& node, const Inputs& inputs) {
  const DimValue left = eval_dim(node.sides[0], inputs);
  const DimValue right = eval_dim(node.sides[1], inputs);
  if (!left || !right) return std::nullopt;
  int64_t result = 0;
  bool overflow = false;
  switch (node.op) {
    case Arithmetic::Add: overflow = __builtin_add_overflow(*left, *right, &result); break;
    case Arithmetic::Sub: overflow = __builtin_sub_overflow(*left, *right, &result); break;
    case Arithmetic::Mul: overflow = __builtin_mul_overflow(*left, *right, &result); break;
    case Arithmetic::Div: overflow = floor_div_overflow(*left, *right, &result); break;
  }
  if (overflow) throw Decline(Reason::Overflow, {*left, *right}, node.name());
  return result;
}

ShapeValue eval_with_dim(const WithDim& node, const Inputs& inputs) {
  Extents result = operand_at(inputs, node.operand);
  int64_t& replaced = result[resolve_axis(node.axis, result)];
  const DimValue dim = eval_dim(node.dim, inputs);
  replaced = 0;  // Only the kept axes can make a gap: a computed INT64_MIN is a plain number.
  if (!dim || has_symbolic(result)) return std::nullopt;
  replaced = *dim;
  return result;
}

ShapeValue eval_dims(const Dims& node, const Inputs& inputs) {
  Extents result;
  for (const Dim& dim : node.dims) {
    if (const DimValue extent = eval_dim(dim, inputs)) result.push_back(*extent);
  }
  return result.size() == node.dims.size() ? ShapeValue(result) : std::nullopt;
}

ShapeValue rule_output(const OpRule& rule, const Inputs& inputs) {
  const Extents result = eval_rule(rule, inputs);
  // The inner extent of a matmul decides whether there is a result, though it is not in it.
  if (const auto* matmul = std::get_if<Matmul>(&rule)) {
    for (const uint8_t operand : {matmul->left, matmul->right}) {
      if (has_symbolic(inputs.operands[operand])) return std::nullopt;
      require_no_negative(inputs.operands[operand]);
    }
  }
  return has_symbolic(result) ? std::nullopt : ShapeValue(result);
}

}  // namespace

DimValue eval_dim(const Dim& dim, const Inputs& inputs) {
  return std::visit(Match{[&](const Extent& node) -> DimValue {
                            const Extents& shape = operand_at(inputs, node.operand);
                            const int64_t extent = shape[resolve_axis(node.axis, shape)];
                            return extent == kSymbolic ? std::nullopt : DimValue(extent);
                          },
                          [](const Const& node) -> DimValue { return node.value; },
                          [&](const Param& node) -> DimValue {
                            return input_at(inputs.params, node.field, Reason::ParamOutOfRange);
                          },
                          [&](const Binary& node) { return eval_binary(node, inputs); }},
                    dim);
}

ShapeValue eval_shape(const ShapeExpr& shape, const Inputs& inputs) {
  return std::visit(Match{[&](const SameAs& node) {
                            const Extents& same = operand_at(inputs, node.operand);
                            return has_symbolic(same) ? std::nullopt : ShapeValue(same);
                          },
                          [&](const WithDim& node) { return eval_with_dim(node, inputs); },
                          [&](const Dims& node) { return eval_dims(node, inputs); }},
                    shape);
}

Extents eval_rule(const OpRule& rule, const Inputs& inputs) {
  return std::visit(Match{[&](const Reduce& node) {
                            const Extents& input = operand_at(inputs, node.operand);
                            return reduce_shape(input, node.axes, node.keepdim);
                          },
                          [&](const Gather& node) {
                            const Extents& data = operand_at(inputs, node.data);
                            return gather_shape(data, operand_at(inputs, node.index), node.axis);
                          },
                          [&](const Matmul& node) {
                            const Extents& left = operand_at(inputs, node.left);
                            return matmul_shape(left, operand_at(inputs, node.right));
                          }},
                    rule);
}

ShapeValue output_shape(const Expression& expression, const Inputs& inputs) {
  ShapeValue result =
      std::visit(Match{[&](const Dim& dim) { return eval_dims(Dims{{dim}}, inputs); },
                       [&](const ShapeExpr& shape) { return eval_shape(shape, inputs); },
                       [&](const OpRule& rule) { return rule_output(rule, inputs); }},
                 expression);
  if (result) require_no_negative(*result);
  return result;
}

}  // namespace uir::shape
