#include "fuzz/edits.hpp"
#include "suite/ruling.hpp"

namespace uir::fuzz {
namespace {

std::optional<Module> well_typed_part(const Source& source, const Listing& listing,
                                      const LoadOptions& options) {
  std::string text = source.text();
  for (auto next = listing.statements.rbegin();;) {
    try {
      return elaborate(Source(source.path(), text), options);
    } catch (const InvalidProgram& invalid) {
      const uint32_t line = invalid.diagnostics.front().at.line;
      while (next != listing.statements.rend() && source.line_of(next->span.offset) > line) ++next;
      if (next == listing.statements.rend()) return std::nullopt;
      text.resize(next++->span.offset);
    }
  }
}

/// None for a node that nothing runs, or that is too much work.
std::vector<Bits> elements_of(const Program& program, NodeId node) {
  try {
    return evaluate(program, node, {.threads = 1}).value.elements;
  } catch (const Undecided&) {
    return {};
  }
}

}  // namespace

Specimen::Specimen(Test test, TestKind kind, const JudgeOptions& options)
    : test_(std::move(test)), kind_(kind) {
  const Source source(test_.name, test_.text);
  const LoadOptions load = load_options(test_, options);
  listing_ = read_listing(source, test_.dialect, options.limits);
  typed_ = well_typed_part(source, listing_, load);
  if (!typed_) return;
  nodes_ = typed_->nodes_by_name();
  if (typed_->bindings.size() < listing_.statements.size()) return;
  try {
    program_ = schedule_module(*typed_, load);
  } catch (const InvalidProgram&) {
    return;  // Its types are still of use.
  }
}

std::optional<Specimen::Facts> Specimen::facts(const std::string& name) const {
  constexpr int64_t kMostElements = 4096;
  const auto found = nodes_.find(name);
  if (found == nodes_.end()) return std::nullopt;
  const NodeId node = found->second;
  const Graph& graph = typed_->graph;
  if (graph.dtype(node) == DType::Void || graph.elements(node) > kMostElements) return std::nullopt;
  const Dims shape = graph.shape(node);
  Facts facts{graph.op(node),
              graph.is_closed(node),
              false,
              {graph.dtype(node), {shape.begin(), shape.end()}}};
  if (program_) facts.contents.elements = elements_of(*program_, node);
  facts.known = !facts.contents.elements.empty();
  facts.contents.elements.resize(graph.elements(node));
  return facts;
}

}  // namespace uir::fuzz
