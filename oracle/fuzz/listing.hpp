#pragma once

#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "eval/eval.hpp"
#include "syntax/statement.hpp"

/// Editing programs as text, for the generator and the reducer.
namespace uir::fuzz {

using Shape = std::vector<int64_t>;
using Names = std::unordered_set<std::string>;

Term number_term(int64_t number);
std::optional<int32_t> integer_in(const Term& term);
Attribute word_attribute(std::string key, std::string_view word);
Attribute dtype_attribute(DType dtype);
Attribute list_attribute(std::string key, Dims list);

/// Calls `visit` on each name and word of a term, or of a statement's operands and attributes.
template <class AnyTerm, class Visit>
void for_each_atom_in(AnyTerm& term, const Visit& visit) {
  if (term.kind != Term::Kind::List) return visit(term);
  for (auto& item : term.items) for_each_atom_in(item, visit);
}
template <class AnyStatement, class Visit>
void for_each_atom(AnyStatement& statement, const Visit& visit) {
  for (auto& operand : statement.operands) for_each_atom_in(operand, visit);
  for (auto& attribute : statement.attributes) for_each_atom_in(attribute.value, visit);
}

/// The names that some statement uses.
Names used_names(const Listing& listing);

/// Removes what no root reaches.
void keep_reachable(Listing& listing, const std::function<bool(const Statement&)>& is_root);

/// Puts a term in place of each use of a name, and removes the name's statement.
void substitute(Listing& listing, const std::string& name, const Term& term);

/// Builds statements, with names that a listing does not have yet.
class Addition {
 public:
  Addition(const Listing& listing, Dialect dialect);

  /// Takes the draft's spelling, and gives the new name.
  Term add(std::string op, std::vector<Term> operands, std::vector<Attribute> attributes = {});
  /// A literal, or stacks of them.
  Term constant(const Tensor& value);
  /// A buffer in an unused slot.
  Term buffer(DType dtype, int64_t size, std::span<const Bits> data);
  /// A param in an unused slot.
  Term param(DType dtype);

  /// Moves the statements into the listing, before the one at this position.
  void insert(Listing& listing, size_t position);

 private:
  Dialect dialect_;
  Names taken_;
  int64_t next_slot_ = 0;
  std::vector<Statement> statements_;
};

/// Short names that say what each statement is. `%out` keeps its own.
void tidy_names(Listing& listing);

/// Numbers the buffers' slots from 0, in the order that they had.
void tidy_slots(Listing& listing);

}  // namespace uir::fuzz
