#include <algorithm>

#include "explain/captions.hpp"
#include "explain/explain.hpp"

namespace uir {
namespace {

class NestWriter {
 public:
  explicit NestWriter(const Program& program)
      : program_(program), graph_(program.graph), captions_(program) {}

  std::string write() {
    add_block(kTopLevel);
    constexpr size_t kWidestAligned = 64;
    size_t width = 0;
    for (const Row& row : rows_) {
      if (!row.line.empty() && row.code.size() <= kWidestAligned)
        width = std::max(width, row.code.size());
    }
    std::string text;
    for (const auto& [line, code, remark] : rows_) {
      text += fmt::format("{:>5} | {:<{}}  {}", line, code, width, remark);
      text.erase(text.find_last_not_of(' ') + 1);
      text += '\n';
    }
    for (const auto [buffer, version] : program_.schedule.outputs) {
      text += fmt::format("slot {} ends as {}\n", graph_.slot(buffer), captions_.label(version));
    }
    return text;
  }

 private:
  struct Row {
    std::string line;
    std::string code;
    std::string remark;
  };

  void add_row(NodeId node, const std::string& indent, std::string_view suffix = "") {
    std::string remark = graph_.dtype(node) == DType::Void ? "" : program_.describe_type(node);
    if (const auto interval = captions_.interval(node)) remark += " in " + interval->text();
    rows_.push_back(
        {fmt::to_string(program_.line_of(node)),
         fmt::format("{}{} = {}{}", indent, captions_.label(node), captions_.text(node), suffix),
         remark});
  }

  void add_block(LoopId id) {
    const Loop& loop = program_.schedule.loops[id];
    const std::string indent(2 * size_t{loop.depth}, ' ');
    for (const NodeId node : loop.body) {
      const Op op = graph_.op(node);
      if (op == Op::End) {
        add_row(graph_.closed_range(node), indent, " {");
        add_block(program_.schedule.loop_of(graph_, node));
        add_row(node, indent + "} ");
      } else if (op != Op::Const) {
        add_row(node, indent);
      }
      if (op == Op::Load) rows_.push_back({"", indent + "  ^ " + captions_.reason(node), ""});
    }
  }

  const Program& program_;
  const Graph& graph_;
  Captions captions_;
  std::vector<Row> rows_;
};

}  // namespace

std::string explain_text(const Program& program) { return NestWriter(program).write(); }

}  // namespace uir
