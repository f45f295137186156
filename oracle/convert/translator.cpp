#include "convert/translator.hpp"

#include "convert/emulation.hpp"
#include "syntax/spelling.hpp"

namespace uir {
namespace {

class Translator {
 public:
  Translator(const Program& program, const Listing& listing, Dialect to, const Module* trial)
      : program_(program),
        graph_(program.graph),
        listing_(listing),
        to_(to),
        trial_(trial),
        out_(listing, to) {
    if (trial != nullptr) trial_nodes_ = trial->nodes_by_name();
  }

  Listing run() {
    for (size_t at = 0; at < listing_.statements.size(); ++at) {
      translate(listing_.statements[at], program_.bindings[at].node);
    }
    return out_.take(listing_.tail);
  }

 private:
  void translate(const Statement& original, NodeId node) {
    out_.begin(original, graph_.shape(graph_.op(node) == Op::Assert ? graph_.operand(node) : node));
    if (graph_.op(node) == Op::Stack && graph_.operands(node).empty()) return out_.skip();
    if (original.op.empty() && original.operands.front().kind == Term::Kind::Name) {
      return translate_alias(original, node);
    }
    Statement statement = respelled(original, node);
    if (statement.op == name_of(graph_.op(node))) {
      clamp_offsets(statement, node);
      if (emulate(graph_, node, statement.operands, out_)) {
        last_step_[node] = out_.last();
        return out_.finish();
      }
    }
    if (to_ == Dialect::Official) respell(statement, to_);
    last_step_[node] = statement;
    out_.finish(std::move(statement));
  }

  /// The draft has no aliases. A repeated statement is the same node, and so serves as one, but for
  /// the ops that are distinct each time.
  void translate_alias(const Statement& alias, NodeId node) {
    const Op op = graph_.op(node);
    if (op != Op::Buffer && op != Op::Alloc && op != Op::Range)
      return out_.finish(last_step_.at(node));
    renamed_[alias.name] = program_.name_of(node);
    out_.skip();
  }

  /// In the draft's spelling, whichever way we are going.
  Statement respelled(Statement statement, NodeId node) {
    const Op op = graph_.op(node);
    if (op == Op::Const && (statement.op.empty() || statement.op == "const")) {
      const Term value = statement.attribute("dtype") != nullptr
                             ? Term::word(literal_text(graph_.dtype(node), graph_.bits(node)))
                             : draft_operand(statement.operands.front());
      return {.op = to_ == Dialect::Draft ? "const" : "", .operands = {value}};
    }
    if (to_ == Dialect::Official) return statement;
    if (statement.op.empty()) statement = {.op = "stack", .operands = statement.operands[0].items};

    // The graph has the lists and sizes that the text may only name.
    const bool has_list = is_movement(op) || op == Op::View || op == Op::Param;
    if (statement.op == name_of(op) && (has_list || op == Op::Buffer || op == Op::Alloc)) {
      const bool has_data = op == Op::Buffer && statement.operands.size() == 2;
      size_t next = 0;
      statement.operands =
          spell(graph_, node, [&](NodeId) { return statement.operands[next++]; }).operands;
      if (has_data) statement.operands.push_back(data_list(node));
      respell(statement, Dialect::Draft);
    }
    for (Term& operand : statement.operands) operand = draft_operand(operand);
    return statement;
  }

  Term data_list(NodeId buffer) const {
    const auto bytes = graph_.data(buffer);
    const Buffer data{.dtype = graph_.dtype(buffer), .bytes = {bytes.begin(), bytes.end()}};
    Term list = Term::list(Dims{});
    for (size_t at = 0; at < data.size(); ++at) {
      list.items.push_back(Term::word(literal_text(data.dtype, data.get(at))));
    }
    return list;
  }

  Term draft_operand(Term term) {
    if (term.kind == Term::Kind::List) {
      for (Term& item : term.items) item = draft_operand(item);
      return out_.op("stack", std::move(term.items));
    }
    if (term.kind == Term::Kind::Name) {
      if (const auto found = renamed_.find(term.text); found != renamed_.end())
        term.text = found->second;
    } else if (term.text.starts_with("0x")) {
      term.text = fmt::to_string(parse_literal(term.text, Dialect::Official)->bits);
    }
    return term;
  }

  void clamp_offsets(Statement& statement, NodeId node) {
    const Op op = graph_.op(node);
    const bool proved_index = op == Op::Index && to_ == Dialect::Official;
    if (op != Op::View && op != Op::Shrink && !proved_index) return;
    const NodeId whole = graph_.operand(node);
    for (size_t at = 1; at < statement.operands.size(); ++at) {
      int64_t most = graph_.elements(whole) - graph_.elements(node);
      if (op != Op::View)
        most = graph_.shape(whole)[at - 1] - (proved_index ? 1 : graph_.shape(node)[at - 1]);
      Term& offset = statement.operands[at];
      if (const auto constant = graph_.integer(graph_.operand(node, at))) {
        offset = clamp(offset, {*constant, *constant}, most, out_);
      } else if (trial_ == nullptr) {
        offset = out_.op("mul", {offset, Term::word("0")});
      } else {
        offset = clamp(offset, trial_->graph.interval(trial_nodes_.at(offset.text)), most, out_);
      }
    }
  }

  const Program& program_;
  const Graph& graph_;
  const Listing& listing_;
  Dialect to_;
  const Module* trial_;
  std::unordered_map<std::string_view, NodeId> trial_nodes_;
  Composer out_;
  std::unordered_map<std::string, std::string> renamed_;
  std::unordered_map<NodeId, Statement> last_step_;
};

}  // namespace

Listing translate_statements(const Program& program, const Listing& listing, Dialect to,
                             const Module* trial) {
  return Translator(program, listing, to, trial).run();
}

}  // namespace uir
