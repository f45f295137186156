#include "lower/lower.hpp"

#include "lower/prune.hpp"
#include "lower/values.hpp"

namespace uir {
namespace lowering {
namespace {

/// Walks the schedule: its loops, stores and barriers. Values does the rest.
class Lowerer {
 public:
  Lowerer(const Program& program, const LowerOptions& options)
      : program_(program),
        graph_(program.graph),
        options_(options),
        plan_(program, options.plain),
        storage_(program, plan_),
        values_(program, plan_, storage_, builder_, kernel_.functions) {}

  kernel::Kernel run() && {
    lower_body(kTopLevel, {});
    kernel_.id = "kernel";
    kernel_.body = std::move(builder_).finish();
    kernel_.bindings = std::move(storage_).finish(options_.with_data);
    prune(kernel_);
    return std::move(kernel_);
  }

 private:
  struct Context {
    bool unrolled = false;
    /// In a global loop but in none of its phases, where a GPU runs the code on every thread.
    bool between_phases = false;
  };

  void lower_body(LoopId loop, Context context) {
    for (const NodeId node : program_.schedule.loops[loop].body) {
      if (!plan_.runs(node)) continue;
      builder_.fence();
      const Op op = graph_.op(node);
      if (op == Op::End) {
        lower_loop(program_.schedule.loop_of(graph_, node), context);
      } else if (op == Op::Store) {
        values_.write(graph_.operand(node, 1), values_.array(graph_.operand(node)));
      } else if (op == Op::Mma) {
        lower_mma(node);
      } else if (!is_version(op)) {
        if (op == Op::Param) trap_unbound(node);
        values_.define(node, context.unrolled);
      }
    }
  }

  void lower_loop(LoopId loop, Context context) {
    const NodeId range = program_.schedule.loops[loop].range;
    const Id count = values_.scalar(graph_.operand(range));
    const int64_t most = builder_.bounds(count).hi;
    if (plan_.unrolls(loop)) {
      for (int64_t k = 0; k < most; ++k) {
        values_.define_counter(range, builder_.integer(k));
        lower_body(loop, {true, context.between_phases});
      }
      return;
    }
    if (most <= 0) return;
    const kernel::Axis axis = axis_of(range, context);
    const bool phase = axis == kernel::Axis::Local || axis == kernel::Axis::Warp;
    const Context inner{context.unrolled,
                        axis == kernel::Axis::Global || (context.between_phases && !phase)};
    guard_reads(context);
    values_.define_counter(range,
                           builder_.open_loop(std::string(program_.name_of(range)), axis, count));
    lower_body(loop, inner);
    guard_reads({.between_phases = context.between_phases && !phase});
    builder_.close_loop();
    if (phase) barrier();
  }

  kernel::Axis axis_of(NodeId range, Context context) const {
    if (options_.plain) return kernel::Axis::Loop;
    switch (graph_.axis(range)) {
      case Axis::Thread: return kernel::Axis::Thread;
      case Axis::Global: return kernel::Axis::Global;
      case Axis::Device: return kernel::Axis::Device;
      case Axis::Local: return context.between_phases ? kernel::Axis::Local : kernel::Axis::Loop;
      case Axis::Warp: return context.between_phases ? kernel::Axis::Warp : kernel::Axis::Loop;
      default: return kernel::Axis::Loop;
    }
  }

  /// What every thread has read between phases, all must have read before a phase overwrites it.
  void guard_reads(Context context) {
    if (values_.take_shared_read() && context.between_phases) barrier();
  }

  void barrier() { builder_.effect({kernel::Kind::Barrier}); }

  void lower_mma(NodeId mma) {
    kernel::Op op{kernel::Kind::MatrixMma};
    for (size_t tile = 0; tile < 3; ++tile) {
      const Array array = values_.array(graph_.operand(mma, tile));
      op.operands.insert(op.operands.end(), {array.binding->slot, values_.first_index(array),
                                             static_cast<uint32_t>(graph_.list(mma)[tile])});
    }
    builder_.effect(std::move(op));
  }

  /// Reaching a param outside a call is a run-time error.
  void trap_unbound(NodeId param) {
    builder_.effect({.kind = kernel::Kind::Trap,
                     .operands = {builder_.integer(graph_.slot(param))},
                     .name = "unbound_param"});
  }

  const Program& program_;
  const Graph& graph_;
  LowerOptions options_;
  kernel::Kernel kernel_;
  Plan plan_;
  Storage storage_;
  Builder builder_;
  Values values_;
};

}  // namespace
}  // namespace lowering

kernel::Kernel lower(const Program& program, const LowerOptions& options) {
  return lowering::Lowerer(program, options).run();
}

}  // namespace uir
