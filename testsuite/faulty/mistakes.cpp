#include "faulty/mistakes.hpp"

#include <fmt/format.h>

namespace uir::faulty {
namespace {

bool matches(const Pattern& pattern, const Site& site) {
  const Graph& graph = site.module.graph;
  if (site.statement.op != pattern.op) return false;
  const std::string words = right_side(site.statement) + " ";
  return (pattern.from == DType::Void || graph.dtype(graph.operand(site.node)) == pattern.from) &&
         (pattern.to == DType::Void || graph.dtype(site.node) == pattern.to) &&
         (!pattern.scalar || graph.is_scalar(site.node)) &&
         (pattern.contains.empty() ||
          words.find(fmt::format(" {} ", pattern.contains)) != std::string::npos) &&
         (pattern.inner.empty() || (site.inner != nullptr && site.inner->op == pattern.inner));
}

std::string fill_in(std::string text, const Site& site) {
  const Statement& statement = site.statement;
  std::string attributes;
  for (const Attribute& attribute : statement.attributes) {
    attributes += fmt::format(" {}={}", attribute.key, print(attribute.value));
  }
  replace_all(text, "; ", "\n");
  replace_all(text, "@", "%" + statement.name);
  replace_all(text, "$a", attributes);
  for (size_t k = 0; k < statement.operands.size() && k < 3; ++k) {
    replace_all(text, fmt::format("${}", k), print(statement.operands[k]));
  }
  if (site.inner != nullptr && !site.inner->operands.empty()) {
    replace_all(text, "$i", print(site.inner->operands.front()));
  }
  if (const Graph& graph = site.module.graph; !graph.operands(site.node).empty()) {
    replace_all(text, "$s", list_text(graph.shape(graph.operand(site.node))));
  }
  return text;
}

}  // namespace

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

Mistake means(Pattern pattern, std::string_view statements) {
  return {.statement = [=](const Site& site) -> std::optional<std::string> {
    if (!matches(pattern, site)) return std::nullopt;
    return fill_in(std::string(statements), site);
  }};
}

Mistake misreads(std::string_view key, void (*edit)(std::vector<Term>&)) {
  return {.statement = [=](const Site& site) {
    Statement statement = site.statement;
    for (Attribute& attribute : statement.attributes) {
      if (attribute.key == key) edit(attribute.value.items);
    }
    return print(statement);
  }};
}

Mistake reads(std::string_view from, std::string_view to) {
  return {.source = [=](std::string& text) { replace_all(text, from, to); }};
}

Mistake overlooks(Rule rule) {
  return {.answer = [=](Answer& answer) {
    if (answer.rule != code_of(rule)) return;
    replace_all(answer.out, "REJECTED ", "MATCH ");
    replace_all(answer.out, "OVERBUDGET ", "MATCH ");
    answer = {.out = answer.out};
  }};
}

Mistake each_op(void (*edit)(kernel::Op&, kernel::Body&)) {
  return {.kernel = [=](kernel::Kernel& kernel) { for_each_op(kernel.body, edit); }};
}

Mistake each_array(void (*edit)(kernel::Binding&)) {
  return {.kernel = [=](kernel::Kernel& kernel) {
    for (kernel::Binding& array : kernel.bindings) edit(array);
  }};
}

Mistake prints(std::string_view from, std::string_view to) {
  return {.answer = [=](Answer& answer) { replace_all(answer.out, from, to); }};
}

Mistake omits(std::string_view text) {
  return {.answer = [=](Answer& answer) {
    std::string& out = answer.out;
    for (size_t at = out.find(text); at != std::string::npos; at = out.find(text)) {
      const size_t start = out.rfind('\n', at) + 1;
      out.erase(start, out.find('\n', at) - start);
    }
  }};
}

Mistake defines(std::string_view function, std::string_view body) {
  return {.answer = [=](Answer& answer) {
    std::string& c = answer.out;
    const size_t name = c.find(fmt::format(" {}(", function));
    if (name == std::string::npos) return;
    const size_t open = c.find('{', name);
    const size_t close = c[open + 1] == '\n' ? c.find("\n}", open) + 2 : c.find('\n', open);
    c.replace(open, close - open, fmt::format("{{ {} }}", body));
    c.insert(0, "#include <math.h>\n");
  }};
}

}  // namespace uir::faulty
