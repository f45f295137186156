#include "eval/failure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "syntax/rule.hpp"

namespace uir::eval {
namespace {

constexpr size_t kMostShownElements = 36;

class Explainer {
 public:
  Explainer(const Program& program, const Trap& trap)
      : program_(program), graph_(program.graph), trap_(trap), node_(trap.node) {}

  Diagnostic explain() const {
    const Op op = graph_.op(node_);
    Diagnostic diagnostic = op == Op::Assert  ? failed_assert()
                            : op == Op::Param ? unbound_param()
                            : op == Op::Index ? bad_index()
                                              : bad_operand(op);
    if (!trap_.counters.empty()) {
      diagnostic.notes.push_back({"in the iteration " + counters_text(program_, trap_.counters)});
    }
    return diagnostic;
  }

 private:
  Diagnostic bad_operand(Op op) const {
    const NodeId operand = graph_.operands(node_).back();
    const std::string name = program_.describe(node_);
    const std::string value = literal_text(graph_.dtype(operand), trap_.a);
    const std::string where = at_element(operand);
    const Location at = program_.locate(node_);
    Diagnostic diagnostic;
    if (op == Op::Shl) {
      diagnostic = diagnose(Rule::ShiftCount, at, "{} shifts by {}{}", name, value, where)
                       .advise("a shift count must be from 0 to 31");
    } else if (op == Op::Truncate) {
      diagnostic =
          diagnose(Rule::CastRange, at, "{} casts {} to i32{}", name, value, where)
              .advise("only a finite f32 of at least -2^31 and below 2^31 has an i32 value");
    } else {
      diagnostic = diagnose(Rule::DivisionByZero, at, "{} divides by zero{}", name, where)
                       .advise("a divisor must not be 0");
    }
    diagnostic.help +=
        "\nguard the operand, not the result: a `where` computes both of its sides, and a value is "
        "computed whole even if only a part is used";
    note_origin(diagnostic, operand, value + where);
    return diagnostic;
  }

  Diagnostic bad_index() const {
    const NodeId x = graph_.operand(node_);
    Diagnostic diagnostic =
        diagnose(Rule::IndexRange, program_.locate(node_),
                 "{} takes index {} on axis {} of {}, which is {}", program_.describe(node_),
                 as_i32(trap_.a), trap_.position, program_.describe(x), program_.describe_type(x))
            .advise(fmt::format("an index on that axis must be from 0 to {}", trap_.b - 1));
    note_origin(diagnostic, graph_.operand(node_, trap_.position + 1),
                literal_text(DType::I32, trap_.a));
    return diagnostic;
  }

  Diagnostic unbound_param() const {
    return diagnose(Rule::UnboundParam, program_.locate(node_),
                    "{} is a param, and is needed outside any call", program_.describe(node_))
        .advise(
            "a param has a value only inside a `call`: call the expression that uses it, with "
            "an argument for each slot");
  }

  Diagnostic failed_assert() const {
    const Nodes sides = graph_.operands(node_);
    const DType dtype = graph_.dtype(sides[0]);
    const std::array values{literal_text(dtype, trap_.a), literal_text(dtype, trap_.b)};
    const std::string where = at_element(sides[0]);
    Diagnostic diagnostic = diagnose(Rule::AssertFailed, program_.locate(node_), "{} is not {}{}",
                                     values[0], values[1], where);
    for (size_t side = 0; side < 2; ++side) {
      const Dims shape = graph_.shape(sides[side]);
      note_origin(diagnostic, sides[side],
                  trap_.sides.empty()
                      ? values[side] + where
                      : Tensor{dtype, {shape.begin(), shape.end()}, trap_.sides[side]}.text(
                            kMostShownElements));
    }
    if (!trap_.sides.empty()) {
      size_t differing = 0;
      for (size_t k = 0; k < trap_.sides[0].size(); ++k) {
        differing += same_value(dtype, trap_.sides[0][k], trap_.sides[1][k]) ? 0 : 1;
      }
      diagnostic.notes.push_back({fmt::format("they differ in {} of {}", differing,
                                              counted(trap_.sides[0].size(), "element"))});
    }
    if (dtype == DType::F32 && std::max(trap_.a, trap_.b) - std::min(trap_.a, trap_.b) <= 16) {
      diagnostic.help =
          "they differ only by rounding, but an assert is exact: each f32 op rounds its result, "
          "and a `reduce` folds from left to right";
    }
    return diagnostic;
  }

  /// ` at index [1 2]`, or nothing for a scalar.
  std::string at_element(NodeId value) const {
    if (graph_.is_scalar(value)) return "";
    const Dims shape = graph_.shape(value);
    std::vector<int64_t> index(shape.size());
    int64_t rest = trap_.position;
    for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
      index[axis] = rest % shape[axis];
    return " at index " + list_text(index);
  }

  /// A literal speaks for itself.
  void note_origin(Diagnostic& diagnostic, NodeId value, const std::string& text) const {
    if (graph_.op(value) == Op::Const && program_.name_of(value).empty()) return;
    const bool is_elsewhere = program_.line_of(value) != program_.line_of(node_);
    diagnostic.notes.push_back({fmt::format("{} is {}", program_.describe(value), text),
                                is_elsewhere ? program_.locate(value) : Location{}});
  }

  const Program& program_;
  const Graph& graph_;
  const Trap& trap_;
  NodeId node_;
};

}  // namespace

Diagnostic explain_failure(const Program& program, const Trap& trap) {
  return Explainer(program, trap).explain();
}

}  // namespace uir::eval
