#pragma once

#include <optional>

#include "shape/expression.hpp"

/// Each function gives a value or a gap, or throws Decline. A gap, std::nullopt, is a result that
/// depends on a symbolic extent. A decline anywhere in the expression wins over a gap.
namespace uir::shape {

struct Inputs {
  std::vector<Extents> operands;
  std::vector<int64_t> params;
};

std::optional<int64_t> eval_dim(const Dim& dim, const Inputs& inputs);
std::optional<Extents> eval_shape(const ShapeExpr& shape, const Inputs& inputs);

/// Never a gap: the rules copy symbolic extents through.
Extents eval_rule(const OpRule& rule, const Inputs& inputs);

/// Any expression, read as the rule for an op's output. A dim d stands for the shape [d], an op
/// rule that meets a symbolic extent gives a gap, and a negative extent is declined.
std::optional<Extents> output_shape(const Expression& expression, const Inputs& inputs);

}  // namespace uir::shape
