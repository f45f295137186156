#include "official/test_file.hpp"

#include <algorithm>
#include <array>

#include "eval/eval.hpp"
#include "official/week_one.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

/// Gives the test's one assert.
NodeId require_test_rules(const Module& module, const Listing& listing,
                          const WrittenGraph& written) {
  const auto at = [&](const Binding& binding) { return module.source.locate(binding.statement); };
  const Binding& last = module.bindings.back();
  const auto asserts = std::ranges::count(listing.statements, "assert", &Statement::op);
  if (asserts != 1) {
    throw InvalidProgram(diagnose(Rule::TestAssert, at(last),
                                  "a test has exactly one assert, but this has {}", asserts));
  }
  if (module.graph.op(last.node) != Op::Assert) {
    throw InvalidProgram(diagnose(Rule::TestAssert, at(last), "a test ends with its assert"));
  }

  ErrorList errors;
  const auto reached = written.reached(last.node, WrittenGraph::Bodies::Entered);
  const auto outside = written.reached(last.node, WrittenGraph::Bodies::Skipped);
  for (const Binding& binding : module.bindings) {
    if (!reached[binding.node]) {
      errors.add(diagnose(Rule::TestUnreachable, at(binding),
                          "the test's assert does not depend on %{}", module.name_of(binding))
                     .advise("use it or delete it"));
    } else if (outside[binding.node] && module.graph.op(binding.node) == Op::Param) {
      errors.add(diagnose(Rule::TestFreeParam, at(binding),
                          "the test's assert reaches %{} outside any call's body",
                          module.name_of(binding)));
    }
  }
  errors.throw_if_any();
  return last.node;
}

TestFileResult judge(const Source& source, bool first_week, const LoadOptions& options) {
  const Listing listing = read_listing(source, Dialect::Official, options.limits);
  if (const auto over = first_week ? week_one::check_graph_size(source, listing) : std::nullopt) {
    return {TestVerdict::OverBudget, {*over}};
  }
  Module module = elaborate(source, options);
  if (first_week) week_one::require_subset(module);
  const WrittenGraph written(module, listing);
  const NodeId assertion = require_test_rules(module, listing, written);
  if (const auto over = first_week ? week_one::check_cost(written, assertion) : std::nullopt) {
    return {TestVerdict::OverBudget, {*over}};
  }
  const AssertsResult result = run_asserts(schedule_module(std::move(module), options));
  if (result.status == AssertsResult::Status::Passed) return {TestVerdict::Match};
  return {TestVerdict::Mismatch, {result.diagnostic}};
}

}  // namespace

std::string_view name_of(TestVerdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"MATCH", "MISMATCH", "REJECTED", "OVERBUDGET"};
  return kNames[static_cast<size_t>(verdict)];
}

TestFileResult judge_test_file(const std::string& path, const std::string& bytes,
                               std::optional<int> week, const LoadOptions& options) {
  if (const auto over = week == 1 ? week_one::check_bytes(bytes.size()) : std::nullopt) {
    return {TestVerdict::OverBudget, {*over}};
  }
  const Source source(path, bytes);
  if (source.text() != bytes) {
    return {TestVerdict::Rejected,
            {diagnose(Rule::TestEncoding, source.locate({}), "a test file is plain UTF-8")
                 .advise("save it as UTF-8 without a byte order mark")}};
  }
  LoadOptions official = options;
  official.dialect = Dialect::Official;
  try {
    return judge(source, week == 1, official);
  } catch (InvalidProgram& invalid) {
    return {TestVerdict::Rejected, std::move(invalid.diagnostics)};
  }
}

}  // namespace uir
