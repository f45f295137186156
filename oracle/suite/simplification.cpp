#include "suite/simplification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/text.hpp"
#include "grade/mismatch.hpp"
#include "report/excerpts.hpp"
#include "suite/arguments.hpp"
#include "suite/ruling.hpp"
#include "syntax/statement.hpp"

namespace uir {
namespace {

/// How many of a statement's leading operands are values, and not sizes or lists.
size_t value_operands(const Statement& statement, Dialect dialect) {
  constexpr auto kEndInAList =
      std::to_array<std::string_view>({"shrink", "reshape", "expand", "permute", "pad"});
  if (statement.op == "param" || statement.op == "buffer" || statement.op == "alloc") return 0;
  const bool listed =
      dialect == Dialect::Official && std::ranges::count(kEndInAList, statement.op) > 0;
  return statement.operands.size() - (listed && !statement.operands.empty() ? 1 : 0);
}

/// A program, and the value that it calls `%out`.
struct Expression {
  const Program& program;
  NodeId out = program.find("out");

  const Graph& graph() const { return program.graph; }
  bool is_defined() const {
    return out != kNoNode && is_value(graph().op(out)) && graph().is_closed(out);
  }
  std::string type(NodeId node) const {
    return type_text(graph().dtype(node), graph().shape(node));
  }
};

Interval limits_of(const Graph& graph, NodeId param) {
  return graph.param_limits(param).value_or(Interval::whole(graph.dtype(param)));
}

std::optional<Fault> compare_signatures(const Expression& original, const Expression& printed) {
  if (!printed.is_defined()) {
    return Fault{"simplify/no-out", "the printed program does not define a value %out"};
  }
  if (printed.type(printed.out) != original.type(original.out)) {
    return Fault{"simplify/type",
                 fmt::format("the printed %out is {}, and must be {}", printed.type(printed.out),
                             original.type(original.out))};
  }
  std::map<uint32_t, NodeId> given;
  for (const NodeId param : original.graph().params(original.out)) {
    given[original.graph().slot(param)] = param;
  }
  for (const NodeId param : printed.graph().params(printed.out)) {
    const auto match = given.find(printed.graph().slot(param));
    const Interval accepted = limits_of(printed.graph(), param);
    if (match == given.end() || original.type(match->second) != printed.type(param) ||
        !limits_of(original.graph(), match->second).within(accepted.lo, accepted.hi)) {
      return Fault{"simplify/params",
                   fmt::format("the printed param {} ({}) is not one that the original %out has",
                               printed.graph().slot(param), printed.type(param))};
    }
  }
  return std::nullopt;
}

std::optional<Fault> compare_values(const Tensor& expected, const ValueResult& actual) {
  if (actual.error) {
    return Fault{"simplify/run-time-error",
                 fmt::format("the original gives {}, and the printed program fails: {}",
                             expected.text(8), actual.error->message)};
  }
  for (size_t i = 0; i < expected.elements.size(); ++i) {
    const Bits want = expected.elements[i];
    const Bits got = actual.value.elements[i];
    if (same_bits(expected.dtype, want, got)) continue;
    return Fault{
        "simplify/meaning",
        fmt::format("%out{} must be {}, and the printed program gives {}",
                    expected.shape.empty() ? "" : fmt::format("[{}]", i),
                    element_text(expected.dtype, want), element_text(expected.dtype, got))};
  }
  return std::nullopt;
}

/// Ample for anything that deserves to be called simpler.
Limits limits_for_printed(const Graph& original) {
  Limits limits = original.limits();
  uint64_t steps = 1'000'000;
  for (NodeId id = 0; id < original.size() && steps < limits.steps; ++id) {
    steps += 16 * original.elements(id);
  }
  limits.steps = std::min(limits.steps, steps);
  return limits;
}

/// The original was within our limits, so what is not is no simplification of it. Were this an
/// error, which costs no points, a compiler could use it to skip a test.
template <class Judge>
std::optional<Fault> within_limits(Judge judge) {
  try {
    return judge();
  } catch (const LimitExceeded&) {
    return Fault{"simplify/too-large", "the printed program asks far more work than the original"};
  }
}

std::optional<Fault> compare_meanings(const Expression& original, const Expression& printed,
                                      const Policy& policy) {
  const Limits limits = limits_for_printed(original.graph());
  ArgumentLists lists(original.graph(), original.out, policy.seed);
  for (EvalOptions options{.threads = policy.threads}; lists.next(options.arguments);) {
    const ValueResult expected = evaluate(original.program, original.out, options);
    if (expected.error) continue;
    std::optional<Fault> fault = within_limits([&] {
      const EvalOptions bounded{limits, policy.threads, {}, options.arguments};
      return compare_values(expected.value, evaluate(printed.program, printed.out, bounded));
    });
    if (!fault) continue;
    if (!options.arguments.empty()) {
      fault->message = fmt::format("with {}, {}", lists.text(options.arguments), fault->message);
    }
    return fault;
  }
  return std::nullopt;
}

Program load_keeping_out(const Source& source, const Test& test, const JudgeOptions& options) {
  LoadOptions load = load_options(test, options);
  load.keep = {"out"};
  return load_program(source, load);
}

/// Throws InvalidProgram if the printed text is.
std::optional<Fault> judge_printed(const Hearing& hearing, const Expression& original,
                                   const Source& source) {
  JudgeOptions options = hearing.options();
  // A compiler's output must not make us fetch anything.
  options.download = [](const DataRequest& /*request*/) { return std::nullopt; };
  std::optional<Program> program;
  std::optional<Fault> fault = within_limits([&]() -> std::optional<Fault> {
    program = load_keeping_out(source, hearing.test(), options);
    const uint64_t ops = count_ops(source, hearing.test().dialect, options.limits);
    if (ops <= hearing.header().max_ops) return compare_signatures(original, {*program});
    return Fault{"simplify/size", fmt::format("the printed %out takes {}, where {} would do",
                                              counted(ops, "op"), hearing.header().max_ops)};
  });
  return fault ? fault : compare_meanings(original, {*program}, options.policy);
}

}  // namespace

uint64_t count_ops(const Source& source, Dialect dialect, const Limits& limits) {
  const Listing listing = read_listing(source, dialect, limits);
  std::unordered_set<std::string_view> reached{"out"};
  uint64_t ops = 0;
  std::vector<const Term*> terms;
  for (size_t left = listing.statements.size(); left > 0; --left) {
    const Statement& at = listing.statements[left - 1];
    if (!reached.contains(at.name)) continue;
    ops += at.op.empty() || at.op == "const" || at.op == "param" ? 0 : 1;
    for (size_t k = 0; k < value_operands(at, dialect); ++k) terms.push_back(&at.operands[k]);
    while (!terms.empty()) {
      const Term& term = *terms.back();
      terms.pop_back();
      if (term.kind == Term::Kind::Name) reached.insert(term.text);
      for (const Term& item : term.items) terms.push_back(&item);
    }
  }
  return ops;
}

std::optional<Fault> judge_simplification(Hearing& hearing, const Program& original,
                                          const std::string& printed) {
  if (!Expression{original}.is_defined())
    throw Undecided("a simplify test must define a value %out");
  const Program kept = load_keeping_out(original.source, hearing.test(), hearing.options());
  std::optional<Fault> fault;
  try {
    fault = judge_printed(hearing, {kept}, Source("output", printed));
  } catch (const InvalidProgram& invalid) {
    return Fault{"simplify/invalid",
                 fmt::format("the printed program is invalid: {}", invalid.what()),
                 format_diagnostic(invalid.diagnostics.front(), "output", false)};
  }
  if (fault) fault->detail = "it printed:\n" + tail_of(printed, 20, 2000);
  return fault;
}

}  // namespace uir
