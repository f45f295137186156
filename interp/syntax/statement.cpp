#include "syntax/statement.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace uir {

Term Term::list(Dims numbers) {
  Term list{.kind = Kind::List};
  for (const int64_t number : numbers) list.items.push_back(word(fmt::to_string(number)));
  return list;
}

const Term* Statement::attribute(std::string_view key) const {
  const auto found = std::ranges::find(attributes, key, &Attribute::key);
  return found == attributes.end() ? nullptr : &found->value;
}

void Statement::set_attribute(std::string_view key, Term value) {
  auto found = std::ranges::find(attributes, key, &Attribute::key);
  if (found == attributes.end()) found = attributes.insert(found, {std::string(key)});
  found->value = std::move(value);
}

std::string print(const Term& term) {
  if (term.kind == Term::Kind::Name) return '%' + term.text;
  if (term.kind == Term::Kind::Word) return term.text;
  std::string text;
  for (const Term& item : term.items) text += (text.empty() ? "" : " ") + print(item);
  return '[' + text + ']';
}

std::string right_side(const Statement& statement) {
  std::string text = statement.op;
  for (const Term& operand : statement.operands) text += (text.empty() ? "" : " ") + print(operand);
  for (const Attribute& attribute : statement.attributes) {
    text += fmt::format(" {}={}", attribute.key, print(attribute.value));
  }
  return text;
}

std::string print(const Statement& statement) {
  return fmt::format("%{} = {}", statement.name, right_side(statement));
}

std::string print(const Listing& listing) {
  constexpr size_t kWidestAligned = 24;
  std::string text;
  const auto last = listing.statements.end();
  for (auto first = listing.statements.begin(); first != last;) {
    const auto next = std::find_if(first + 1, last, [](auto& s) { return !s.above.empty(); });
    size_t width = 0;
    std::for_each(first, next, [&](const Statement& statement) {
      if (statement.name.size() <= kWidestAligned) width = std::max(width, statement.name.size());
    });
    for (; first != next; ++first) {
      text += fmt::format("{}%{:<{}} = {}{}{}\n", first->above, first->name, width,
                          right_side(*first), first->comment.empty() ? "" : "  ", first->comment);
    }
  }
  return text + listing.tail;
}

}  // namespace uir
