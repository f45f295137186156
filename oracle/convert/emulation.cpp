// Where it can, a step that uses one operand uses the other too: a step that used a load alone
// could be placed outside the loop, and would pin it there.

#include "convert/emulation.hpp"

#include <fmt/format.h>

namespace uir {
namespace {

/// Whether a quotient rounds differently toward zero and toward minus infinity.
Term roundings_differ(const Term& a, const Term& b, const Term& remainder, Composer& out) {
  const Term signs_differ = out.op("cmplt", {out.op("xor", {a, b}), out.literal("0")});
  return out.where(out.cast(remainder, DType::Bool), signs_differ, out.literal("false"));
}

/// The other dialect's division, moved by `step` when it rounds the other way.
Term divide(const Term& a, const Term& b, bool remainder, const char* step, Composer& out) {
  const Term near = out.op("div", {a, b});
  const Term differ = roundings_differ(a, b, out.op("mod", {a, b}), out);
  Term quotient = out.where(differ, out.op("add", {near, out.literal(step)}), near);
  if (!remainder) return quotient;
  return out.op("add", {a, out.op("mul", {out.op("mul", {quotient, b}), out.literal("-1")})});
}

void floor_divide(const Term& a, const Term& b, bool remainder, bool by_zero, Composer& out) {
  if (!by_zero) {
    divide(a, b, remainder, "-1", out);
    return;
  }
  const Term nonzero = out.cast(b, DType::Bool);
  const Term result = divide(a, out.where(nonzero, b, out.literal("1")), remainder, "-1", out);
  out.where(nonzero, result, remainder ? a : out.literal("-1"));
}

void saturate(const Term& x, Composer& out) {
  // NaN is on neither side.
  const Term above = out.op("cmplt", {out.literal("-2147483904.0"), x});
  const Term below = out.op("cmplt", {x, out.literal("2147483648.0")});
  const Term zero = out.literal("0.0");
  const Term inside = out.cast(out.where(above, out.where(below, x, zero), zero), DType::I32);
  const Term high = out.where(below, inside, out.literal("2147483647"));
  out.where(above, high, out.where(below, out.literal("-2147483648"), inside));
}

bool is_literal_list(const Graph& graph, NodeId node) {
  const auto is_literal = [&](NodeId item) { return graph.op(item) == Op::Const; };
  return is_literal(node) ||
         (graph.op(node) == Op::Stack && std::ranges::all_of(graph.operands(node), is_literal));
}

/// An official assert compares with literals only, so this asserts that no element differs.
void assert_equal(const Graph& graph, NodeId compared, Term a, Term b, Composer& out) {
  if (graph.dtype(compared) == DType::I8) {
    a = out.cast(a, DType::I32);
    b = out.cast(b, DType::I32);
  }
  const auto either = [&](const Term& x, const Term& y) { return out.op("add", {x, y}); };
  const Term less = out.op("cmplt", {a, b});
  Term differs = either(less, out.op("cmplt", {b, a}));
  if (graph.dtype(compared) == DType::F32) {
    const Term high = out.literal("inf");
    const Term low = out.literal("-inf");
    const auto is_number = [&](const Term& x) {
      const Term below = out.op("cmplt", {x, high});
      return either(below, out.op("cmplt", {low, x}));
    };
    differs = either(differs, out.op("xor", {is_number(a), is_number(b)}));
  }
  if (!graph.is_scalar(compared)) {
    Statement any{.op = "reduce", .operands = {out.cast(differs, DType::I32)}};
    any.set_attribute("op", Term::word("max"));
    any.set_attribute("pop", Term::word(fmt::to_string(graph.rank(compared))));
    differs = out.cast(out.add(std::move(any)), DType::Bool);
  }
  out.op("assert", {differs, Term::word("false")});
}

}  // namespace

bool emulate(const Graph& graph, NodeId node, std::span<const Term> operands, Composer& out) {
  const Op op = graph.op(node);
  if (!is_elementwise(op) && op != Op::Assert) return false;
  const Term& a = operands.front();
  const Term& b = operands.back();
  const NodeId last = graph.operands(node).back();
  const Interval right = graph.interval(last);
  const bool both_positive = graph.interval(graph.operand(node)).lo >= 0 && right.lo > 0;
  const bool bools = graph.dtype(last) == DType::Bool;

  if ((op == Op::Div || op == Op::Mod) && !both_positive) {
    divide(a, b, op == Op::Mod, "1", out);
  } else if ((op == Op::FloorDiv || op == Op::FloorMod) && !both_positive) {
    floor_divide(a, b, op == Op::FloorMod, right.contains(0), out);
  } else if (op == Op::WrapShl && !right.within(0, 31)) {
    const Term width = out.literal("32");
    out.op("shl", {a, out.op("mod", {out.op("add", {out.op("mod", {b, width}), width}), width})});
  } else if (op == Op::Saturate) {
    saturate(a, out);
  } else if (bools && (op == Op::Add || op == Op::Max)) {
    out.where(a, out.literal("true"), b);
  } else if (bools && op == Op::Mul) {
    out.where(a, b, out.literal("false"));
  } else if (bools && op == Op::CmpLt) {
    out.where(a, out.literal("false"), b);
  } else if (op == Op::Assert && graph.dialect() == Dialect::Draft &&
             !is_literal_list(graph, last)) {
    assert_equal(graph, last, a, b, out);
  } else {
    return false;
  }
  return true;
}

Term clamp(Term offset, Interval known, int64_t most, Composer& out) {
  if (known.lo < 0) offset = out.op("max", {offset, Term::word("0")});
  if (known.hi <= most) return offset;
  const Term negated = out.op("mul", {offset, Term::word("-1")});
  return out.op("mul",
                {out.op("max", {negated, Term::word(fmt::to_string(-most))}), Term::word("-1")});
}

}  // namespace uir
