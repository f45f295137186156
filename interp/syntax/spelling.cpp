#include "syntax/spelling.hpp"

#include <fmt/format.h>

namespace uir {
namespace {

/// The draft's key for the list that an op takes, if it takes one.
std::string_view list_key(std::string_view op) {
  if (op == "reshape" || op == "expand" || op == "shrink") return "shape";
  if (op == "permute") return "order";
  if (op == "pad") return "pads";
  return op == "buffer" ? "data" : "";
}

Term take_attribute(Statement& statement, std::string_view key) {
  Term value = *statement.attribute(key);
  std::erase_if(statement.attributes, [&](const Attribute& given) { return given.key == key; });
  return value;
}

void respell_param(Statement& param, Dialect to) {
  if (to == Dialect::Official) {
    param.attributes.insert(param.attributes.begin(), {"slot", param.operands.front()});
    const bool shaped = param.attribute("shape") != nullptr;
    param.operands = {shaped ? take_attribute(param, "shape") : Term::list(Dims{})};
    param.set_attribute("addrspace", Term::word("ALU"));
    return;
  }
  if (!param.operands.front().items.empty()) param.set_attribute("shape", param.operands.front());
  param.operands = {take_attribute(param, "slot")};
  take_attribute(param, "addrspace");
}

Term number(int64_t value) { return Term::word(fmt::to_string(value)); }

void spell_attributes(const Graph& graph, NodeId node, Statement& draft) {
  const Op op = graph.op(node);
  const auto set_word = [&](std::string_view key, std::string_view word) {
    draft.set_attribute(key, Term::word(std::string(word)));
  };
  if (draft.op == "cast" || op == Op::Bitcast || op == Op::Param || op == Op::Buffer ||
      op == Op::Alloc) {
    set_word("dtype", name_of(graph.dtype(node)));
  }
  switch (op) {
    case Op::Const:
      draft.operands = {Term::word(literal_text(graph.dtype(node), graph.bits(node)))};
      break;
    case Op::Param:
      draft.operands = {number(graph.slot(node))};
      if (!graph.is_scalar(node)) draft.set_attribute("shape", Term::list(graph.shape(node)));
      break;
    case Op::Buffer: draft.set_attribute("slot", number(graph.slot(node))); [[fallthrough]];
    case Op::Alloc: draft.operands = {number(graph.elements(node))}; break;
    case Op::Permute:
    case Op::Pad: draft.set_attribute(list_key(draft.op), Term::list(graph.list(node))); break;
    case Op::Reshape:
    case Op::Expand:
    case Op::Shrink:
    case Op::View: draft.set_attribute("shape", Term::list(graph.shape(node))); break;
    case Op::Reduce:
      set_word("op", name_of(graph.fold(node)));
      if (graph.popped(node) != 1) draft.set_attribute("pop", number(graph.popped(node)));
      break;
    case Op::Range:
      if (graph.axis(node) != Axis::Loop) set_word("axis", name_of(graph.axis(node)));
      break;
    case Op::Mma:
      draft.set_attribute("lda", number(graph.list(node)[1]));
      draft.set_attribute("ldb", number(graph.list(node)[2]));
      draft.set_attribute("ldc", number(graph.list(node)[0]));
      break;
    default: break;
  }
}

}  // namespace

Statement spell(const Graph& graph, NodeId node, const std::function<Term(NodeId)>& refer) {
  Statement statement{.op = std::string(name_of(graph.op(node)))};
  for (const NodeId operand : graph.operands(node)) statement.operands.push_back(refer(operand));
  spell_attributes(graph, node, statement);
  if (graph.dialect() == Dialect::Draft) return statement;

  respell(statement, Dialect::Official);
  if (graph.op(node) == Op::Const) statement.op.clear();
  if (graph.op(node) != Op::Param) return statement;
  if (const auto limits = graph.param_limits(node)) {
    const auto end = [&](int32_t value) {
      return Term::word(literal_text(graph.dtype(node), to_bits(value)));
    };
    statement.operands.push_back(Term::list({end(limits->lo), end(limits->hi)}));
  }
  return statement;
}

void respell(Statement& statement, Dialect to) {
  if (statement.op == "param") return respell_param(statement, to);
  const std::string_view key = list_key(statement.op);
  if (key.empty()) return;
  if (to == Dialect::Official) {
    if (statement.attribute(key) != nullptr) {
      statement.operands.push_back(take_attribute(statement, key));
    }
  } else if (statement.operands.size() > 1) {
    statement.set_attribute(key, statement.operands.back());
    statement.operands.pop_back();
  }
}

}  // namespace uir
