#include <fmt/format.h>

#include <unordered_set>
#include <utility>

#include "stencil/code.hpp"
#include "syntax/spelling.hpp"

namespace uir::stencil {
namespace {

class Printer {
 public:
  explicit Printer(const Code& code) : code_(code), graph_(code.graph) {}

  std::string run() {
    for (const auto& [buffer, layout] : code_.buffers) add(buffer, fmt::format("\n# {}\n", layout));

    const std::vector<bool> live = reachable(graph_, code_.roots);
    std::string heading;
    for (NodeId node = 0; node < graph_.size(); ++node) {
      if (const auto found = code_.headings.find(node); found != code_.headings.end()) {
        heading = fmt::format("\n# {}\n", found->second);
      }
      if (!live[node] || code_.is_constant(node) || graph_.op(node) == Op::Buffer) continue;
      add(node, std::exchange(heading, ""));
    }
    return print(listing_);
  }

 private:
  void add(NodeId node, std::string above) {
    Statement statement = spell(graph_, node, [&](NodeId operand) { return term(operand); });
    statement.name = names_[node] = fresh_name(node);
    statement.above = std::move(above);
    if (graph_.op(node) == Op::Buffer && !graph_.data(node).empty()) {
      statement.set_attribute("data", data(node));
    }
    listing_.statements.push_back(std::move(statement));
  }

  /// As one word, since a Term for each element would take twenty times the memory.
  Term data(NodeId node) const {
    const auto bytes = graph_.data(node);
    const Buffer buffer{0, graph_.dtype(node), {bytes.begin(), bytes.end()}};
    std::string text;
    for (size_t i = 0; i < buffer.size(); ++i) {
      text += i == 0 ? '[' : ' ';
      text += literal_text(buffer.dtype, buffer.get(i));
    }
    return Term::word(text + ']');
  }

  Term term(NodeId node) const {
    return code_.is_constant(node) ? Term::word(literal_text(graph_.dtype(node), graph_.bits(node)))
                                   : Term::name(names_.at(node));
  }

  std::string fresh_name(NodeId node) {
    const auto given = code_.names.find(node);
    const std::string stem = given == code_.names.end() ? "t" : given->second;
    size_t& count = counts_[stem];
    std::string name = stem;
    while (!taken_.insert(name).second) name = fmt::format("{}_{}", stem, ++count);
    return name;
  }

  const Code& code_;
  const Graph& graph_;
  Listing listing_;
  std::unordered_map<NodeId, std::string> names_;
  std::unordered_map<std::string, size_t> counts_;
  std::unordered_set<std::string> taken_{"t"};
};

}  // namespace

std::string print_program(const Code& code) { return Printer(code).run(); }

}  // namespace uir::stencil
