#include "fuzz/coverage.hpp"

#include "syntax/statement.hpp"

namespace uir::fuzz {

std::set<std::string> ops_in(const Test& test) {
  std::set<std::string> ops;
  const auto note = [&](const Statement& statement) {
    if (!statement.op.empty()) ops.insert(statement.op);
    if (const Term* axis = statement.attribute("axis")) ops.insert("axis=" + axis->text);
  };
  read_statements(Source(test.name, test.text), test.dialect, {}, note,
                  [](const Diagnostic& /*error*/, Span /*name*/) {});
  return ops;
}

void Coverage::add(const Test& test) {
  const Header header = test.header();
  ++tests;
  ++kinds[std::string(name_of(header.kind.value()))];
  if (!header.rule.empty()) {
    ++rules[header.rule];
    return;
  }
  for (const std::string& op : ops_in(test)) ++ops[op];
}

}  // namespace uir::fuzz
