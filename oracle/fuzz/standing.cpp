#include "fuzz/standing.hpp"

#include <fmt/format.h>

#include <cmath>

#include "grade/kernel_checks.hpp"
#include "suite/ruling.hpp"

namespace uir::fuzz {
namespace {

constexpr int64_t kMostRestated = 2048;

Standing invalid_for(const std::vector<Diagnostic>& diagnostics) {
  return {Expectation::Invalid, diagnostics.front().code, diagnostics.size()};
}

/// Like an assert, a stack is a user outside every loop, so loads stay where they were.
Program load_without_asserts(Listing listing, const Test& test, const JudgeOptions& options) {
  LoadOptions load = load_options(test, options);
  for (Statement& statement : listing.statements) {
    if (statement.op != "assert" || statement.operands.empty()) continue;
    statement.op = "stack";
    statement.operands.resize(1);
    load.keep.push_back(statement.name);
  }
  return load_program(Source(test.name, print(listing)), load);
}

}  // namespace

Standing standing_of(const Test& test, TestKind kind, const JudgeOptions& options) {
  if (kind == TestKind::Run) {
    const Ruling ruling = rule_on_run(test, options);
    return ruling.outcome == Expectation::Invalid ? invalid_for(ruling.diagnostics)
                                                  : Standing{ruling.outcome};
  }
  try {
    const Program program = load_test(test, options);
    if (kind == TestKind::Cuda) require_kernel_form(program);
    return {};
  } catch (const InvalidProgram& invalid) {
    return invalid_for(invalid.diagnostics);
  }
}

std::string header_lines(TestKind kind, const Standing& standing, uint64_t max_ops) {
  const std::string rule = standing.rule.empty() ? "" : fmt::format("# rule: {}\n", standing.rule);
  switch (kind) {
    case TestKind::Run: return fmt::format("# expect: {}\n{}", name_of(standing.outcome), rule);
    case TestKind::Simplify: return fmt::format("# simplify: max_ops={}\n{}", max_ops, rule);
    case TestKind::Render: return "# render\n" + rule;
    default: return rule.empty() ? "# cuda\n" : "# cuda: invalid\n" + rule;
  }
}

std::string dialect_header(Dialect dialect) {
  return dialect == Dialect::Official ? "# dialect: official\n" : "";
}

bool restate_asserts(Listing& listing, const Test& like, const JudgeOptions& options,
                     const std::function<void(Tensor&)>& adjust) {
  const Program program = load_without_asserts(listing, like, options);
  const auto nodes = program.nodes_by_name();
  const Names used = used_names(listing);
  Addition addition(listing, like.dialect);
  for (size_t at = listing.statements.size(); at-- > 0;) {
    Statement& statement = listing.statements[at];
    if (statement.op != "assert") continue;
    const NodeId stacked = nodes.at(statement.name);
    const Graph& graph = program.graph;
    if (graph.dtype(stacked) == DType::I8 || graph.elements(stacked) > kMostRestated) return false;
    const Dims shape = graph.shape(stacked).subspan(1);
    Tensor value{graph.dtype(stacked),
                 {shape.begin(), shape.end()},
                 evaluate(program, stacked, {.threads = 1}).value.elements};
    // After a run-time error, any value will do.
    value.elements.resize(graph.elements(stacked));
    adjust(value);
    statement.operands = {statement.operands[0], addition.constant(value)};
    addition.insert(listing, at);
  }
  keep_reachable(listing,
                 [&](const Statement& statement) { return !used.contains(statement.name); });
  return true;
}

Bits neighbour(DType dtype, Bits bits) {
  if (dtype != DType::F32) return bits ^ 1;
  return std::isfinite(as_f32(bits)) ? bits ^ 1 : 0;
}

}  // namespace uir::fuzz
