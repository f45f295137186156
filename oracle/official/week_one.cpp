#include "official/week_one.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "elaborate/vocabulary.hpp"
#include "syntax/error_list.hpp"
#include "syntax/rule.hpp"

namespace uir::week_one {
namespace {

constexpr size_t kMostBytes = 4096;
constexpr size_t kMostNodes = 99;
constexpr size_t kMostEdges = 299;
constexpr int64_t kMostCost = 999'999;

constexpr auto kWeekOneOps = std::to_array<std::string_view>(
    {"", "param", "call", "stack", "index", "cast", "add", "mul", "max", "div", "mod", "xor", "shl",
     "cmplt", "where", "assert"});

std::optional<Diagnostic> within(size_t amount, size_t most, std::string_view unit) {
  if (amount <= most) return std::nullopt;
  return diagnose(Rule::OverBudget, {}, "week 1 allows {} {}, and this file has more", most, unit);
}

/// Hash-conses statements by their spelling, well typed or not.
class NodeCounter {
 public:
  explicit NodeCounter(const Source& source) : source_(source) {}

  size_t nodes() const { return ids_.size(); }
  size_t edges() const { return edges_; }

  /// False for an error that elaboration will word better.
  bool add(const Statement& statement) {
    try {
      look_up_keyword(source_, Dialect::Official, statement);
    } catch (const Diagnostic&) {
      return false;
    }
    if (std::ranges::count(kWeekOneOps, statement.op) == 0) {
      throw InvalidProgram(diagnose(Rule::WeekOneSubset, source_.locate(statement.op_span),
                                    "week 1 has no `{}`", statement.op));
    }
    std::map<std::string, std::string> attributes;
    for (const auto& [key, value, span] : statement.attributes) {
      attributes[key] =
          value.text.substr(std::min(value.text.find_first_not_of('0'), value.text.size()));
    }
    std::string head = statement.op;
    for (const auto& [key, value] : attributes) head += fmt::format(" {}={}", key, value);
    const auto id =
        statement.op.empty() ? id_of(statement.operands.front()) : id_of(head, statement.operands);
    return id && names_.emplace(statement.name, *id).second;
  }

 private:
  std::optional<size_t> id_of(const Term& term) {
    if (term.kind == Term::Kind::List) return id_of("stack", term.items);
    if (term.kind == Term::Kind::Name) {
      const auto found = names_.find(term.text);
      return found == names_.end() ? std::nullopt : std::optional(found->second);
    }
    const auto literal = parse_literal(term.text, Dialect::Official);
    if (!literal) return std::nullopt;
    if (literal->dtype == DType::F32) {
      throw InvalidProgram(
          diagnose(Rule::WeekOneSubset, source_.locate(term.span), "week 1 has no f32"));
    }
    return id_of(literal_text(literal->dtype, literal->bits), {});
  }

  std::optional<size_t> id_of(std::string key, const std::vector<Term>& operands) {
    for (const Term& operand : operands) {
      const auto id = id_of(operand);
      if (!id) return std::nullopt;
      key += fmt::format(" %{}", *id);
    }
    const auto [entry, fresh] = ids_.emplace(std::move(key), ids_.size());
    if (fresh) edges_ += operands.size();
    return entry->second;
  }

  const Source& source_;
  std::map<std::string, size_t> ids_;
  std::map<std::string, size_t> names_;
  size_t edges_ = 0;
};

std::string_view beyond_subset(const Graph& graph, NodeId node) {
  if (graph.dtype(node) == DType::F32 || graph.dtype(node) == DType::I8) {
    return "week 1 has only i32 and bool";
  }
  const Op op = graph.op(node);
  const auto shaped = [&](NodeId value) { return !graph.is_scalar(value); };
  const bool takes_scalars = op == Op::Call || op == Op::Stack || op == Op::Assert;
  if ((op == Op::Param && shaped(node)) ||
      (takes_scalars && std::ranges::any_of(graph.operands(node), shaped))) {
    return "in week 1 params, calls' arguments and results, a list's items and asserted values are "
           "scalars";
  }
  return "";
}

/// The budget on nodes bounds the depth of this recursion.
int64_t cost(const WrittenGraph& written, NodeId root, std::map<NodeId, int64_t>& known) {
  if (const auto found = known.find(root); found != known.end()) return found->second;
  const Graph& graph = written.graph();
  const std::vector<bool> reached = written.reached(root, WrittenGraph::Bodies::Skipped);
  int64_t total = 0;
  for (NodeId node = 0; node < graph.size(); ++node) {
    const Op op = graph.op(node);
    if (!reached[node] || op == Op::Const || op == Op::Param || op == Op::Assert) continue;
    total += graph.elements(node);
    if (op == Op::Call) total += cost(written, graph.operand(node), known);
  }
  return known[root] = std::min(total, kMostCost + 1);
}

}  // namespace

std::optional<Diagnostic> check_bytes(size_t size) { return within(size, kMostBytes, "bytes"); }

std::optional<Diagnostic> check_graph_size(const Source& source, const Listing& listing) {
  NodeCounter counter(source);
  if (!std::ranges::all_of(listing.statements, [&](auto& next) { return counter.add(next); })) {
    return std::nullopt;
  }
  const auto nodes = within(counter.nodes(), kMostNodes, "distinct nodes");
  return nodes ? nodes : within(counter.edges(), kMostEdges, "operand edges");
}

void require_subset(const Module& module) {
  ErrorList errors;
  for (NodeId node = 0; node < module.graph.size(); ++node) {
    const std::string_view reason = beyond_subset(module.graph, node);
    if (reason.empty()) continue;
    errors.add(diagnose(Rule::WeekOneSubset, module.locate(node), std::string(reason)));
  }
  errors.throw_if_any();
}

std::optional<Diagnostic> check_cost(const WrittenGraph& written, NodeId assertion) {
  std::map<NodeId, int64_t> known;
  return within(cost(written, assertion, known), kMostCost, "units of cost");
}

}  // namespace uir::week_one
