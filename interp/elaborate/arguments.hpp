#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "elaborate/scope.hpp"
#include "syntax/rule.hpp"
#include "syntax/statement.hpp"

namespace uir {

using DTypes = std::initializer_list<DType>;

/// One statement, as its op's type rule sees it. This is where the dialects' spellings meet: a rule
/// asks for its `shape` and does not learn how that was written. Each accessor throws the
/// Diagnostic of what it finds wrong.
class Arguments {
 public:
  /// Every name in the statement must be bound to a node.
  Arguments(Scope& scope, const Statement& statement);

  Scope& scope;
  Module& module;
  Graph& graph;
  const Statement& statement;

  bool official() const { return graph.dialect() == Dialect::Official; }

  // Operands, by position.
  size_t count() const { return count_; }
  void expect(size_t operands) const;
  void expect_at_least(size_t operands) const;
  NodeId node(size_t position);
  NodeId value(size_t position);
  NodeId value(size_t position, DTypes allowed);
  NodeId i32_scalar(size_t position, std::string_view role);
  NodeId memory(size_t position);
  NodeId effect(size_t position);
  /// A value without an open range.
  NodeId closed_value(size_t position, std::string_view role);
  Literal literal(size_t position) const { return literal(statement.operands[position]); }
  /// A size or a slot.
  int64_t number(size_t position) const;
  /// The operands as the elements of one vector.
  NodeId stack() { return stack(statement.operands); }

  // Attributes.
  bool has(std::string_view key) const { return statement.attribute(key) != nullptr; }
  const std::string& word(std::string_view key) const;
  int64_t number(std::string_view key) const { return digits(attribute(key)); }
  DType dtype(DTypes allowed) const;

  // Lists. The draft has them as attributes, and the official dialect as last operands, which these
  // take off the end of the statement.
  std::vector<int64_t> sizes(std::string_view key);
  std::vector<int64_t> shape();
  std::vector<Literal> literals(std::string_view key);

  // For messages.
  Location at() const { return module.source.locate(statement.span); }
  Location at(size_t position) const { return at(statement.operands[position]); }
  Location at(std::string_view key) const { return at(attribute(key)); }
  Location at(const Term& term) const { return module.source.locate(term.span); }
  Location at_list() const { return at(*list_); }
  Location at_item(size_t item) const {
    return at(list_->items.empty() ? *list_ : list_->items[item]);
  }
  /// As written.
  std::string text(size_t position) const;
  /// `%x is f32[2]`
  std::string typed(size_t position);
  /// Adds where a named operand was defined, and as what.
  Diagnostic with_definition(Diagnostic error, size_t position);

 private:
  const Term& attribute(std::string_view key) const;
  const Term& take_list(std::string_view key);
  NodeId node(const Term& term);
  NodeId stack(const std::vector<Term>& terms);
  Literal literal(const Term& term) const;
  int64_t digits(const Term& term) const;
  [[noreturn]] void wrong_kind(size_t position, std::string_view wanted);

  size_t count_;
  const Term* list_ = nullptr;
};

}  // namespace uir
