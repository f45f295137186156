#include "suite/derive.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "convert/convert.hpp"
#include "suite/lint.hpp"
#include "suite/ruling.hpp"

namespace uir {
namespace {

bool has_floats(const Graph& graph) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph.dtype(id) == DType::F32) return true;
  }
  return false;
}

/// Throws Unconvertible.
std::optional<std::string> text_in(Dialect to, const Test& test, const Header& header,
                                   const JudgeOptions& options) {
  try {
    const Program program = load_test(test, options);
    // `simplify` is not held to the official week 1's subset, but its students know no other.
    if (to == Dialect::Official && test.week == 1 && has_floats(program.graph)) return std::nullopt;
    return convert(program, to, load_options(test, options));
  } catch (const InvalidProgram&) {
    // It has no meaning to convert, but the same words may break the same rule there.
    if (header.rule.empty() || to == Dialect::Draft) return std::nullopt;
    return "# dialect: official\n" + decode_text(test.text);
  }
}

}  // namespace

std::optional<Test> derive(const Test& test, Dialect to, const Limits& limits) {
  const Header header = test.header();
  if (!header.convert) return std::nullopt;
  const JudgeOptions options{.policy = {.threads = 1}, .limits = limits};
  Test derived = test;
  derived.dialect = to;
  derived.path.clear();
  try {
    std::optional<std::string> text = text_in(to, test, header, options);
    if (!text) return std::nullopt;
    derived.text = std::move(*text);
  } catch (const Unconvertible&) {
    return std::nullopt;
  }
  if (!derived.header().kind && header.expect) {
    derived.text.insert(0, fmt::format("# expect: {}\n", name_of(*header.expect)));
  }
  // Conversion keeps the meaning of a rendering, and checking that would mean evaluating it.
  const bool sure = header.kind == TestKind::Render && !header.max_bytes && header.rule.empty();
  if (!sure && !lint(derived, options).empty()) return std::nullopt;
  return derived;
}

}  // namespace uir
