#include <algorithm>

#include "fuzz/edits.hpp"

namespace uir::fuzz {
namespace {

const Statement* definition_of(const Listing& listing, const Term& term) {
  if (term.kind != Term::Kind::Name) return nullptr;
  const auto found = std::ranges::find(listing.statements, term.text, &Statement::name);
  return found == listing.statements.end() ? nullptr : &*found;
}

bool renders(const Specimen& specimen) {
  return specimen.kind() == TestKind::Render || specimen.kind() == TestKind::Cuda;
}

void add_output(Addition& addition, Term value, const Tensor& type) {
  const Shape row{element_count(type.shape)};
  if (type.shape.size() > 1)
    value = addition.add("reshape", {value}, {list_attribute("shape", row)});
  const Term buffer = addition.buffer(type.dtype, row[0], {});
  const Term to = type.shape.empty() ? addition.add("shrink", {buffer, number_term(0)},
                                                    {list_attribute("shape", {})})
                                     : buffer;
  addition.add("after", {buffer, addition.add("store", {to, value})});
}

Term add_input(Addition& addition, const Tensor& value) {
  Term from = addition.buffer(value.dtype, value.elements.size(), value.elements);
  if (value.shape.empty()) {
    from = addition.add("shrink", {from, number_term(0)}, {list_attribute("shape", {})});
  }
  Term row = addition.add("load", {from});
  if (value.shape.size() <= 1) return row;
  return addition.add("reshape", {row}, {list_attribute("shape", value.shape)});
}

/// Offers the program with what `build` gives in place of a statement.
template <class Build>
bool offer_replacement(const Specimen& specimen, size_t at, const Offer& offer, Build build) {
  Listing listing = specimen.listing();
  const std::string name = listing.statements[at].name;
  Addition addition(listing, specimen.dialect());
  const Term term = build(addition);
  addition.insert(listing, at);
  substitute(listing, name, term);
  return offer(std::move(listing));
}

bool offer_term(const Specimen& specimen, size_t at, const Offer& offer, const Term& term) {
  return offer_replacement(specimen, at, offer, [&](Addition& /*addition*/) { return term; });
}

}  // namespace

bool drop_statements(const Specimen& specimen, size_t at, size_t count, const Offer& offer) {
  Listing listing;
  Names gone;
  const auto is_gone = [&](const Term& term) {
    return term.kind == Term::Kind::Name && gone.contains(term.text);
  };
  for (size_t position = 0; Statement statement : specimen.listing().statements) {
    bool goes = position >= at && position < at + count;
    ++position;
    // A loop lives on while it has an effect.
    if (statement.op == "end" && !statement.operands.empty() &&
        !is_gone(statement.operands.back())) {
      std::erase_if(statement.operands, is_gone);
      goes |= statement.operands.size() < 2;
    }
    for_each_atom(statement, [&](const Term& term) { goes |= is_gone(term); });
    if (goes) {
      gone.insert(statement.name);
    } else {
      listing.statements.push_back(std::move(statement));
    }
  }
  return offer(std::move(listing));
}

bool isolate(const Specimen& specimen, size_t at, const Offer& offer) {
  Listing listing = specimen.listing();
  const Statement chosen = listing.statements[at];
  keep_reachable(listing,
                 [&](const Statement& statement) { return statement.name == chosen.name; });
  const bool is_result = chosen.op == (renders(specimen) ? "after" : "assert");
  if ((is_result || !specimen.is_valid()) && offer(listing)) return true;

  const auto facts = specimen.facts(chosen.name);
  if (!facts || !facts->closed || (renders(specimen) && is_memory(facts->op))) return false;
  if (specimen.kind() == TestKind::Simplify) {
    listing.statements.back().name = "out";
    return offer(std::move(listing));
  }
  Addition addition(listing, specimen.dialect());
  Term value = Term::name(chosen.name);
  if (is_memory(facts->op)) value = addition.add("load", {value});
  if (renders(specimen)) {
    add_output(addition, value, facts->contents);
  } else {
    addition.add("assert", {value, addition.constant(facts->contents)});
  }
  addition.insert(listing, listing.statements.size());
  return offer(std::move(listing));
}

bool replace_by_input(const Specimen& specimen, size_t at, const Offer& offer) {
  const auto facts = specimen.facts(specimen.listing().statements[at].name);
  if (!facts || facts->op == Op::View || facts->op == Op::Range) return false;
  const Tensor& value = facts->contents;
  const auto with = [&](auto build) { return offer_replacement(specimen, at, offer, build); };
  if (is_version(facts->op)) {
    return with([&](Addition& new_ones) {
      return new_ones.buffer(value.dtype, value.elements.size(), value.elements);
    });
  }
  const bool scalar = value.shape.empty();
  if (specimen.kind() == TestKind::Simplify && scalar &&
      with([&](Addition& new_ones) { return new_ones.param(value.dtype); })) {
    return true;
  }
  if (with([&](Addition& new_ones) { return new_ones.constant(value); })) return true;
  if (scalar && !facts->known) {
    const Bits one = value.dtype == DType::F32 ? to_bits(1.0F) : 1;
    if (offer_term(specimen, at, offer, Term::word(literal_text(value.dtype, one)))) return true;
  }
  const bool may_load = renders(specimen) || value.shape.size() > 1;
  return may_load && with([&](Addition& new_ones) { return add_input(new_ones, value); });
}

bool bypass(const Specimen& specimen, size_t at, const Offer& offer) {
  constexpr size_t kMostTried = 8;
  const Listing& listing = specimen.listing();
  std::vector<Term> terms;
  const auto add_operands = [&](const Statement& statement) {
    for (const Term& operand : statement.operands) {
      for_each_atom_in(operand, [&](const Term& term) {
        const bool of_use = term.kind == Term::Kind::Name || statement.operands.size() == 1;
        if (of_use && terms.size() < kMostTried) terms.push_back(term);
      });
    }
  };
  add_operands(listing.statements[at]);
  for (const auto direct = terms; const Term& term : direct) {
    if (const Statement* below = definition_of(listing, term)) add_operands(*below);
  }
  return std::ranges::any_of(
      terms, [&](const Term& term) { return offer_term(specimen, at, offer, term); });
}

bool unloop(const Specimen& specimen, size_t at, const Offer& offer) {
  const Statement& end = specimen.listing().statements[at];
  if (end.op != "end" || end.operands.size() != 2) return false;
  for (const int count : {0, 1}) {
    Listing listing = specimen.listing();
    substitute(listing, end.name, end.operands[0]);
    substitute(listing, end.operands[1].text, number_term(count));
    if (offer(std::move(listing))) return true;
  }
  return false;
}

bool drop_part(const Specimen& specimen, size_t at, const Offer& offer) {
  const Statement& statement = specimen.listing().statements[at];
  const auto changed = [&](auto change) {
    Listing listing = specimen.listing();
    change(listing.statements[at]);
    return offer(std::move(listing));
  };
  for (size_t k = statement.attributes.size(); k-- > 0;) {
    if (changed([&](Statement& s) { s.attributes.erase(s.attributes.begin() + k); })) return true;
  }
  for (size_t k = statement.operands.size(); k-- > 0;) {
    if (changed([&](Statement& s) { s.operands.erase(s.operands.begin() + k); })) return true;
    if (statement.operands[k].kind != Term::Kind::Name) continue;
    const auto facts = specimen.facts(statement.operands[k].text);
    if (!facts || !facts->contents.shape.empty() || !is_value(facts->op)) continue;
    const Term literal = Term::word(facts->contents.text());
    if (changed([&](Statement& s) { s.operands[k] = literal; })) return true;
  }
  return false;
}

}  // namespace uir::fuzz
