#include "lower/kernel_form.hpp"

#include "program/program.hpp"
#include "schedule/access.hpp"
#include "syntax/rule.hpp"

namespace uir {
namespace {

class HostWalk {
 public:
  explicit HostWalk(const Program& program)
      : program_(program),
        graph_(program.graph),
        marked_(executed(graph_, program.schedule, program.schedule.output_versions())),
        shared_(private_allocs(graph_, program.schedule, marked_)) {}

  /// Walks a body that the host runs.
  std::optional<Diagnostic> check(LoopId loop, bool in_device) const {
    for (const NodeId node : program_.schedule.loops[loop].body) {
      auto fault =
          graph_.op(node) == Op::End ? check_loop(node, in_device) : check_node(node, in_device);
      if (fault) return fault;
    }
    return std::nullopt;
  }

 private:
  Diagnostic refuse(NodeId node, std::string_view complaint, std::string help) const {
    return diagnose(Rule::KernelForm, program_.locate(node), "{} {}", program_.describe(node),
                    complaint)
        .advise(std::move(help));
  }

  std::optional<Diagnostic> check_loop(NodeId end, bool in_device) const {
    const NodeId range = graph_.closed_range(end);
    if (!marked_[range]) return std::nullopt;
    const Axis axis = graph_.axis(range);
    if (axis == Axis::Upcast || axis == Axis::Device) {
      return check(program_.schedule.loop_of(graph_, end), in_device || axis == Axis::Device);
    }
    if (axis == Axis::Thread) {
      return refuse(range, "is a thread loop, which runs on the CPU",
                    "use a global loop with a local loop inside");
    }
    if (axis != Axis::Global) {
      return refuse(range, "is a loop outside every kernel",
                    "only device and upcast loops may stand around a global loop");
    }
    if (in_device && !graph_.integer(graph_.operand(range))) {
      return refuse(range, "is a kernel in a device loop, and its bound is not a constant",
                    "write the number of blocks as a literal");
    }
    return std::nullopt;
  }

  std::optional<Diagnostic> check_node(NodeId node, bool in_device) const {
    if (!marked_[node]) return std::nullopt;
    const Op op = graph_.op(node);
    if (op == Op::Alloc && !shared_.contains(node)) {
      return refuse(node, "is an alloc that is not one kernel's shared memory",
                    "use it in one global loop only, or make it a buffer");
    }
    const bool offset = in_device && (op == Op::Add || op == Op::Mul) && graph_.is_scalar(node) &&
                        graph_.dtype(node) == DType::I32;
    if (op == Op::Const || is_memory(op) || offset) return std::nullopt;
    return refuse(node, "lies outside every kernel, so the host would have to run it",
                  "a node lies in a kernel when it depends on a global range or on one inside it");
  }

  const Program& program_;
  const Graph& graph_;
  std::vector<bool> marked_;
  std::unordered_map<NodeId, LoopId> shared_;
};

}  // namespace

std::optional<Diagnostic> outside_kernel_form(const Program& program) {
  return HostWalk(program).check(kTopLevel, false);
}

}  // namespace uir
