#include "simplify/simplify.hpp"

#include <algorithm>
#include <set>

#include "eval/eval.hpp"
#include "simplify/rewriter.hpp"
#include "syntax/rule.hpp"
#include "syntax/spelling.hpp"

namespace uir {
namespace {

constexpr std::string_view kResult = "out";
/// The longest constant vector that is written out.
constexpr int64_t kLongestFolded = 256;

/// The literal or the list of literals that a node without params comes to, if it is small.
NodeId evaluated(const Program& program, Graph& graph, NodeId node) {
  const DType dtype = graph.dtype(node);
  if (dtype == DType::I8 || graph.rank(node) > 1 || graph.elements(node) > kLongestFolded) {
    return kNoNode;
  }
  const ValueResult result = evaluate(program, node);
  if (result.error) return kNoNode;
  std::vector<NodeId> elements;
  for (const Bits bits : result.value.elements) elements.push_back(graph.constant(dtype, bits));
  return graph.is_scalar(node) ? elements.front() : graph.make(Op::Stack, elements);
}

NodeId rewrite_all(const Program& program, Graph& graph, NodeId root, bool regroup_sums) {
  Rewriter rewriter(graph, regroup_sums);
  const std::vector<bool> needed = reachable(graph, {&root, 1});
  std::vector<NodeId> simple(root + 1, kNoNode);
  std::vector<bool> settled(root + 1);
  // What the rules leave of a constant expression is evaluated, once something else uses it.
  const auto settle = [&](NodeId node) {
    if (!settled[node] && graph.params(node).empty() && graph.op(simple[node]) != Op::Const &&
        graph.op(simple[node]) != Op::Expand) {
      if (const NodeId value = evaluated(program, graph, node); value != kNoNode)
        simple[node] = value;
    }
    settled[node] = true;
    return simple[node];
  };
  for (NodeId node = 0; node <= root; ++node) {
    if (!needed[node]) continue;
    const bool proved = graph.op(node) == Op::Shrink ||
                        (graph.op(node) == Op::Index && graph.dialect() == Dialect::Official);
    std::vector<NodeId> operands(graph.operands(node).begin(), graph.operands(node).end());
    for (size_t at = 0; at < operands.size(); ++at) {
      const NodeId old = operands[at];
      const NodeId replacement = graph.params(node).empty() ? simple[old] : settle(old);
      // An offset must stay provable to the dialect's own, weaker prover.
      const auto [lo, hi] = graph.interval(old);
      if (!proved || at == 0 || graph.interval(replacement).within(lo, hi))
        operands[at] = replacement;
    }
    simple[node] = rewriter.simplest(graph.rebuild(node, operands));
  }
  return settle(root);
}

Listing spell_expression(const Program& program, const Graph& graph, NodeId root) {
  const std::vector<bool> needed = reachable(graph, {&root, 1});
  std::vector<std::string> names(root + 1);
  std::set<std::string, std::less<>> taken{std::string(kResult)};
  Listing listing;
  for (NodeId node = 0; node <= root; ++node) {
    if (!needed[node] || (graph.op(node) == Op::Const && node != root)) continue;
    Statement statement = spell(graph, node, [&](NodeId operand) {
      return names[operand].empty()
                 ? Term::word(literal_text(graph.dtype(operand), graph.bits(operand)))
                 : Term::name(names[operand]);
    });
    const auto [binding, named] = graph.origin(node);
    std::string name(named ? program.name_of(program.bindings[binding]) : kResult);
    for (size_t number = listing.statements.size(); !taken.insert(name).second; ++number) {
      name = fmt::format("v{}", number);
    }
    names[node] = statement.name = node == root ? std::string(kResult) : name;
    if (graph.op(node) == Op::Stack && graph.dialect() == Dialect::Official) {
      statement = {.name = statement.name, .operands = {Term::list(statement.operands)}};
    }
    listing.statements.push_back(std::move(statement));
  }
  return listing;
}

void collect_names(const std::vector<Term>& terms, std::set<std::string, std::less<>>& names) {
  for (const Term& term : terms) {
    if (term.kind == Term::Kind::Name) names.insert(term.text);
    collect_names(term.items, names);
  }
}

/// The statements that the result names. With calls or sugar they can be fewer than any rewriting.
Listing as_written(const Program& program) {
  Listing listing = read_listing(program.source, program.dialect(), program.graph.limits());
  std::set<std::string, std::less<>> needed{std::string(kResult)};
  std::for_each(listing.statements.rbegin(), listing.statements.rend(), [&](Statement& statement) {
    if (needed.contains(statement.name)) collect_names(statement.operands, needed);
    statement.above.clear();
  });
  std::erase_if(listing.statements,
                [&](auto& statement) { return !needed.contains(statement.name); });
  return {std::move(listing.statements)};
}

size_t op_count(const Listing& listing) {
  return std::ranges::count_if(listing.statements, [](const Statement& statement) {
    return !statement.op.empty() && statement.op != "const" && statement.op != "param";
  });
}

}  // namespace

std::string simplify(const Program& program) {
  const NodeId written = program.find(kResult);
  const Graph& given = program.graph;
  if (written == kNoNode || !is_value(given.op(written)) || given.dtype(written) == DType::Void) {
    throw InvalidProgram(diagnose(Rule::UndefinedName, {}, "`simplify` needs a value named %out"));
  }
  // Any statement can pin a load, so one that reads memory or counts a loop stays as it is.
  if (given.reaches_memory(written) || !given.is_closed(written)) return program.source.text();

  const Program inlined = schedule_module(program, {.keep = {std::string(kResult)}});
  Graph graph = inlined.graph;
  std::vector<Listing> candidates;
  for (const bool regroup_sums : {false, true}) {
    const NodeId root =
        rewrite_all(inlined, graph, inlined.schedule.resolve(written), regroup_sums);
    candidates.push_back(spell_expression(inlined, graph, root));
  }
  candidates.push_back(as_written(program));
  const bool official = program.dialect() == Dialect::Official;
  return (official ? "# dialect: official\n" : "") +
         print(*std::ranges::min_element(candidates, {}, op_count));
}

}  // namespace uir
