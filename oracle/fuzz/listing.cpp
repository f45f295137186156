#include "fuzz/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "syntax/spelling.hpp"

namespace uir::fuzz {
namespace {

void add_uses(const Statement& statement, Names& names) {
  for_each_atom(statement, [&](const Term& term) {
    if (term.kind == Term::Kind::Name) names.insert(term.text);
  });
}

std::optional<int32_t> slot_of(const Statement& statement) {
  if (const Term* slot = statement.attribute("slot")) return integer_in(*slot);
  if (statement.op != "param" || statement.operands.empty()) return std::nullopt;
  return integer_in(statement.operands[0]);
}

/// Empty for an ordinary value.
std::string_view role_of(const Statement& statement) {
  constexpr std::pair<std::string_view, std::string_view> kRoles[] = {
      {"buffer", "buf"}, {"alloc", "tmp"},   {"after", "done"}, {"store", "write"},
      {"mma", "tile"},   {"end", "loop"},    {"range", "i"},    {"shrink", "part"},
      {"param", "p"},    {"assert", "check"}};
  for (const auto& [op, role] : kRoles) {
    if (statement.op == op) return role;
  }
  return "";
}

}  // namespace

Term number_term(int64_t number) { return Term::word(fmt::to_string(number)); }

std::optional<int32_t> integer_in(const Term& term) {
  if (term.kind != Term::Kind::Word) return std::nullopt;
  const std::optional<Literal> literal = parse_literal(term.text, Dialect::Official);
  if (!literal || literal->dtype != DType::I32) return std::nullopt;
  return as_i32(literal->bits);
}

Attribute word_attribute(std::string key, std::string_view word) {
  return {std::move(key), Term::word(std::string(word))};
}

Attribute dtype_attribute(DType dtype) { return word_attribute("dtype", name_of(dtype)); }

Attribute list_attribute(std::string key, Dims list) { return {std::move(key), Term::list(list)}; }

Names used_names(const Listing& listing) {
  Names used;
  for (const Statement& statement : listing.statements) add_uses(statement, used);
  return used;
}

void keep_reachable(Listing& listing, const std::function<bool(const Statement&)>& is_root) {
  Names reached;
  std::vector<Statement> kept;
  for (auto at = listing.statements.rbegin(); at != listing.statements.rend(); ++at) {
    if (!reached.contains(at->name) && !is_root(*at)) continue;
    add_uses(*at, reached);
    kept.push_back(std::move(*at));
  }
  std::ranges::reverse(kept);
  listing.statements = std::move(kept);
}

void substitute(Listing& listing, const std::string& name, const Term& term) {
  std::erase_if(listing.statements, [&](const Statement& other) { return other.name == name; });
  for (Statement& statement : listing.statements) {
    for_each_atom(statement, [&](Term& use) {
      if (use.kind == Term::Kind::Name && use.text == name) use = term;
    });
  }
}

Addition::Addition(const Listing& listing, Dialect dialect) : dialect_(dialect) {
  for (const Statement& statement : listing.statements) {
    taken_.insert(statement.name);
    next_slot_ = std::max<int64_t>(next_slot_, slot_of(statement).value_or(-1) + int64_t{1});
  }
}

Term Addition::add(std::string op, std::vector<Term> operands, std::vector<Attribute> attributes) {
  std::string name;
  for (size_t number = taken_.size(); name.empty() || !taken_.insert(name).second; ++number) {
    name = fmt::format("n{}", number);
  }
  statements_.push_back({name, std::move(op), std::move(operands), std::move(attributes)});
  if (dialect_ == Dialect::Official) respell(statements_.back(), dialect_);
  return Term::name(name);
}

Term Addition::constant(const Tensor& value) {
  std::vector<Term> terms;
  terms.reserve(value.elements.size());
  for (const Bits bits : value.elements)
    terms.push_back(Term::word(literal_text(value.dtype, bits)));
  for (auto extent = value.shape.rbegin(); extent != value.shape.rend(); ++extent) {
    std::vector<Term> rows;
    for (auto first = terms.begin(); first != terms.end(); first += *extent) {
      const std::vector<Term> row(first, first + *extent);
      rows.push_back(dialect_ == Dialect::Official ? Term::list(row) : add("stack", row));
    }
    terms = std::move(rows);
  }
  return terms.front();
}

Term Addition::buffer(DType dtype, int64_t size, std::span<const Bits> data) {
  std::vector<Attribute> attributes{dtype_attribute(dtype), {"slot", number_term(next_slot_++)}};
  if (!data.empty()) attributes.push_back(list_attribute("data", {}));
  for (const Bits bits : data) {
    attributes.back().value.items.push_back(Term::word(literal_text(dtype, bits)));
  }
  return add("buffer", {number_term(size)}, std::move(attributes));
}

Term Addition::param(DType dtype) {
  return add("param", {number_term(next_slot_++)}, {dtype_attribute(dtype)});
}

void Addition::insert(Listing& listing, size_t position) {
  listing.statements.insert(listing.statements.begin() + position, statements_.begin(),
                            statements_.end());
  statements_.clear();
}

void tidy_names(Listing& listing) {
  constexpr std::string_view kLetters = "abcdefghmnqrstuvwxyz";
  std::unordered_map<std::string, std::string> names{{"out", "out"}};
  std::map<std::string_view, size_t> counts;
  for (const Statement& statement : listing.statements) {
    if (names.contains(statement.name)) continue;
    std::string_view stem = role_of(statement);
    size_t number = counts[stem]++;
    if (stem.empty()) {
      stem = kLetters.substr(number % kLetters.size(), 1);
      number /= kLetters.size();
    }
    names[statement.name] = std::string(stem) + (number == 0 ? "" : fmt::to_string(number + 1));
  }
  for (Statement& statement : listing.statements) {
    statement.name = names.at(statement.name);
    for_each_atom(statement, [&](Term& use) {
      if (use.kind != Term::Kind::Name) return;
      use.text = names.try_emplace(use.text, "undefined").first->second;
    });
  }
}

void tidy_slots(Listing& listing) {
  std::map<std::optional<int32_t>, std::vector<Statement*>> by_slot;
  for (Statement& statement : listing.statements) {
    if (statement.op == "buffer") by_slot[slot_of(statement)].push_back(&statement);
  }
  by_slot.erase(std::nullopt);
  for (int64_t slot = 0; const auto& [old, buffers] : by_slot) {
    for (Statement* buffer : buffers) buffer->set_attribute("slot", number_term(slot));
    ++slot;
  }
}

}  // namespace uir::fuzz
