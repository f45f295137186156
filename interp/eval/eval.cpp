#include "eval/eval.hpp"

#include <algorithm>

#include "eval/execution.hpp"
#include "eval/failure.hpp"
#include "eval/lanes.hpp"
#include "eval/sharing.hpp"

namespace uir {
namespace {

using eval::Budget;
using eval::Job;
using eval::Trap;

const Limits& limits_for(const Program& program, const EvalOptions& options) {
  return options.limits ? *options.limits : program.graph.limits();
}

/// Which NaN an op gives depends on the processor, and on the order of its operands.
constexpr Bits canonical(DType dtype, Bits bits) {
  return dtype == DType::F32 && is_nan(bits) ? kCanonicalNan : bits;
}

std::vector<Bits> canonical(DType dtype, std::span<const Bits> elements) {
  std::vector<Bits> result(elements.begin(), elements.end());
  for (Bits& bits : result) bits = canonical(dtype, bits);
  return result;
}

/// The elements as a kernel sees them, in `spare` unless they already are.
std::span<const std::byte> as_stored(DType dtype, std::span<const Bits> elements, Buffer& spare) {
  if (dtype == DType::I32 ||
      (dtype == DType::F32 && !eval::has_nan(eval::best_isa(Tuning().vector_bits), elements))) {
    return std::as_bytes(elements);
  }
  spare.dtype = dtype;
  spare.bytes.resize(elements.size() * size_of(dtype));
  for (size_t k = 0; k < elements.size(); ++k) spare.set(k, canonical(dtype, elements[k]));
  return spare.bytes;
}

eval::Observer write_observer(const Graph& graph, const EvalOptions& options) {
  return [&](NodeId node, int64_t first, auto elements, auto counters) {
    const NodeId storage = graph.storage(graph.operand(node));
    options.on_write({node, storage, first, canonical(graph.dtype(storage), elements), counters});
  };
}

/// Finds the first assert that does not pass, running as many together as provably can be.
class AssertSearch {
 public:
  AssertSearch(const Program& program, const EvalOptions& options)
      : program_(program), options_(options), budget_(limits_for(program, options)) {
    for (const Assertion& assertion : program.schedule.asserts) asserts_.push_back(assertion.node);
  }

  AssertsResult run() {
    size_t suspects = asserts_.size();
    size_t width = suspects;
    std::optional<Trap> failure;
    for (size_t passed = 0; passed < suspects;) {
      const Nodes group = Nodes(asserts_).subspan(passed, std::min(width, suspects - passed));
      std::optional<Trap> trap;
      if (!run_together(group, trap)) {
        width = group.size() / 2;
      } else if (!trap) {
        passed += group.size();
        width = 2 * group.size();
      } else {
        // Earlier asserts may come later in the schedule. If that keeps happening, bisect.
        suspects = passed + first_to_reach(group, trap->node);
        if (failure) width = std::max<size_t>(group.size() / 2, 1);
        failure = std::move(trap);
      }
    }
    if (!failure) return {};
    using Status = AssertsResult::Status;
    const Binding& binding = program_.bindings[program_.schedule.asserts[suspects].binding];
    return {program_.graph.op(failure->node) == Op::Assert ? Status::Failed : Status::RunTimeError,
            std::string(program_.name_of(binding)), eval::explain_failure(program_, *failure)};
  }

 private:
  /// False if the group has to be split, which a single assert never does.
  bool run_together(Nodes group, std::optional<Trap>& trap) {
    const std::vector<bool> nodes = executed(program_.graph, program_.schedule, group);
    const bool is_single = group.size() == 1;
    if (!is_single && !eval::can_run_together(program_.graph, program_.schedule, nodes))
      return false;
    try {
      const Job job{program_, options_, nodes, kNoNode, write_observer(program_.graph, options_)};
      trap = eval::execute(job, budget_);
      return true;
    } catch (const LimitExceeded&) {
      // An earlier assert may fail within the limits.
      if (is_single) throw;
      return false;
    }
  }

  size_t first_to_reach(Nodes group, NodeId node) const {
    const auto misses = [&](const NodeId& last) {
      return !executed(program_.graph, program_.schedule, Nodes(group.data(), &last + 1))[node];
    };
    return std::partition_point(group.begin(), group.end() - 1, misses) - group.begin();
  }

  const Program& program_;
  const EvalOptions& options_;
  Budget budget_;
  std::vector<NodeId> asserts_;
};

}  // namespace

AssertsResult run_asserts(const Program& program, const EvalOptions& options) {
  return AssertSearch(program, options).run();
}

BuffersResult final_buffers(const Program& program, const EvalOptions& options) {
  std::vector<Buffer> buffers;
  for (const Output& output : program.schedule.outputs) {
    buffers.push_back({program.graph.slot(output.buffer), program.graph.dtype(output.buffer)});
  }
  BuffersResult result = view_final_buffers(program, options, [&](uint32_t slot, auto bytes) {
    Buffer& buffer = *std::ranges::lower_bound(buffers, slot, {}, &Buffer::slot);
    buffer.bytes.assign(bytes.begin(), bytes.end());
  });
  if (!result.error) result.buffers = std::move(buffers);
  return result;
}

BuffersResult view_final_buffers(
    const Program& program, const EvalOptions& options,
    const std::function<void(uint32_t, std::span<const std::byte>)>& each) {
  const Graph& graph = program.graph;
  const Schedule& schedule = program.schedule;
  Budget budget(limits_for(program, options));
  uint64_t bytes = 0;
  for (const Output& output : schedule.outputs) {
    bytes += graph.elements(output.buffer) * size_of(graph.dtype(output.buffer));
  }
  budget.require_room(bytes);

  BuffersResult result;
  const auto show = [&](NodeId buffer, const Bits* elements) {
    Buffer spare;
    each(graph.slot(buffer),
         as_stored(graph.dtype(buffer), {elements, size_t(graph.elements(buffer))}, spare));
  };
  const auto collect = [&](eval::Memory& memory, eval::Crew& crew) {
    std::vector<std::pair<NodeId, const Bits*>> held;
    std::vector<NodeId> untouched;
    for (const auto [buffer, version] : schedule.outputs) {
      if (memory.holds(buffer)) {
        held.emplace_back(buffer, memory.block(buffer).get());
      } else {
        untouched.push_back(buffer);
      }
    }
    // A byte takes about a cycle to copy out.
    const uint64_t wanted = bytes / std::max<uint64_t>(options.tuning.thread_from, 1);
    crew.run(wanted > 1 ? std::min<uint64_t>(wanted, eval::thread_count(options)) : 1,
             std::ssize(held),
             [&](unsigned, int64_t at) { show(held[at].first, held[at].second); });
    for (const auto& [buffer, elements] : held) memory.release(buffer);
    // These take memory, so one at a time.
    for (const NodeId buffer : untouched) {
      show(buffer, memory.block(buffer).get());
      memory.release(buffer);
    }
  };
  const std::vector<bool> nodes = executed(graph, schedule, schedule.output_versions());
  const Job job{program, options, nodes, kNoNode, write_observer(graph, options), collect};
  if (const auto trap = eval::execute(job, budget)) {
    result.error = eval::explain_failure(program, *trap);
  }
  result.steps = budget.steps();
  return result;
}

ValueResult evaluate(const Program& program, NodeId written, const EvalOptions& options,
                     const std::function<void(const Tensor&, std::span<const Counter>)>& each) {
  const Graph& graph = program.graph;
  const Schedule& schedule = program.schedule;
  if (graph.dtype(written) == DType::Void) {
    throw Undecided("{} has no value: it is {}", program.describe(written),
                    program.describe_type(written));
  }
  const NodeId node = schedule.resolve(written);
  if (node == kNoNode) {
    throw Undecided("{} is never computed: nothing that runs needs it", program.describe(written));
  }
  // A value in a loop depends on all that the loop stores.
  std::vector<NodeId> roots{node};
  for (LoopId loop = schedule.place[node]; loop != kTopLevel; loop = schedule.loops[loop].parent) {
    roots.push_back(schedule.loops[loop].end);
  }

  const Dims shape = graph.shape(node);
  ValueResult result{{graph.dtype(node), {shape.begin(), shape.end()}}};
  const eval::Observer writes = write_observer(graph, options);
  const auto observer = [&](NodeId seen, int64_t first, auto elements, auto counters) {
    if (seen != node) return writes(seen, first, elements, counters);
    result.value.elements = canonical(result.value.dtype, elements);
    if (each) each(result.value, counters);
  };
  Budget budget(limits_for(program, options));
  const std::vector<bool> nodes = executed(graph, schedule, roots);
  if (const auto trap = eval::execute({program, options, nodes, node, observer}, budget)) {
    result.value.elements.clear();
    result.error = eval::explain_failure(program, *trap);
  }
  return result;
}

}  // namespace uir
