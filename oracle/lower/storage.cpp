#include "lower/storage.hpp"

#include <algorithm>

#include "base/undecided.hpp"
#include "lower/scalar_ops.hpp"
#include "schedule/access.hpp"

namespace uir::lowering {
namespace {

using kernel::MemoryClass;

/// Below this, each value keeps an array with its own name.
constexpr int64_t kReuseFrom = 1 << 16;

}  // namespace

Storage::Storage(const Program& program, const Plan& plan)
    : program_(program), graph_(program.graph), plan_(plan) {
  const std::vector<Output>& outputs = program.schedule.outputs;
  // A program's slots may run into the range of the kernel's own. Then they are closed up.
  const bool keep_slots =
      outputs.empty() || graph_.slot(outputs.back().buffer) < kernel::kFirstInternalSlot / 2;
  for (const Output& output : outputs) {
    const uint32_t slot = keep_slots ? graph_.slot(output.buffer) : next_table_slot_;
    add(output.buffer, MemoryClass::Global, slot).visibility = kernel::Visibility::ReadOnly;
    next_table_slot_ = slot + 1;
  }
  const auto owners = private_allocs(graph_, program.schedule, plan.marked());
  for (const NodeId node : plan.order()) {
    if (is_write(graph_.op(node))) {
      by_node_.at(graph_.storage(graph_.operand(node)))->visibility = kernel::Visibility::ReadWrite;
    }
    if (graph_.op(node) != Op::Alloc) continue;
    kernel::Binding& alloc = add(node, MemoryClass::Scratch, next_internal_slot_++);
    const auto owner = owners.find(node);
    if (owner == owners.end()) continue;
    alloc.private_to = variable_of(owner->second);
    if (graph_.axis(program.schedule.loops[owner->second].range) == Axis::Global) {
      alloc.memory_class = MemoryClass::Shared;
    }
  }
  find_slices();
}

kernel::Binding& Storage::add(NodeId node, MemoryClass memory, uint32_t slot) {
  const int64_t elements = graph_.elements(node);
  if (elements > INT32_MAX) {
    throw Undecided("rendering {} needs an array of {} elements, and a kernel's indices are i32",
                    program_.describe(node), elements);
  }
  const std::string_view name = program_.name_of(node);
  bindings_.push_back({slot,
                       name.empty() ? fmt::format("a{}", bindings_.size()) : std::string(name),
                       type_of(graph_.dtype(node)), elements, memory});
  return *(by_node_[node] = &bindings_.back());
}

std::string Storage::variable_of(LoopId loop) const {
  return std::string(program_.name_of(program_.schedule.loops[loop].range));
}

LoopId Storage::around(NodeId node, Axis one, Axis other) const {
  const std::vector<Loop>& loops = program_.schedule.loops;
  LoopId loop = program_.schedule.place[node];
  for (; loop != kTopLevel; loop = loops[loop].parent) {
    const Axis axis = graph_.axis(loops[loop].range);
    if (axis == one || axis == other) break;
  }
  return loop;
}

/// A buffer is sliced for each device loop by itself. Shared memory is sliced only if all its
/// accesses are in local loops, and agree.
void Storage::find_slices() {
  const std::vector<Loop>& loops = program_.schedule.loops;
  struct Agreement {
    std::optional<int64_t> stride;
    std::vector<LoopId> loops;
  };
  std::map<std::pair<NodeId, LoopId>, Agreement> agreements;
  for (const NodeId node : plan_.order()) {
    for_each_access(graph_, node, [&](const Access& access) {
      const NodeId storage = graph_.storage(access.memory);
      const bool shared = of(storage).memory_class == MemoryClass::Shared;
      const Axis axis = shared ? Axis::Local : Axis::Device;
      const LoopId loop = around(node, axis, axis);
      if (!shared && (loop == kTopLevel || graph_.op(storage) == Op::Alloc)) return;
      std::optional<int64_t> stride;
      if (loop != kTopLevel) stride = slice_size(graph_, access, loops[loop].range);
      if (stride &&
          *stride * graph_.bits(graph_.operand(loops[loop].range)) > graph_.elements(storage)) {
        stride.reset();
      }
      Agreement& agreed =
          agreements.try_emplace({storage, shared ? kTopLevel : loop}, Agreement{stride})
              .first->second;
      if (agreed.stride != stride) agreed.stride.reset();
      if (agreed.loops.empty() || agreed.loops.back() != loop) agreed.loops.push_back(loop);
    });
  }
  for (const auto& [key, agreed] : agreements) {
    if (!agreed.stride) continue;
    for (const LoopId loop : agreed.loops) {
      by_node_.at(key.first)->slices[variable_of(loop)] = *agreed.stride;
    }
  }
}

const kernel::Binding& Storage::table(NodeId stack) {
  if (by_node_.contains(stack)) return of(stack);
  kernel::Binding& binding = add(stack, MemoryClass::Constant, next_table_slot_++);
  binding.visibility = kernel::Visibility::ReadOnly;
  binding.embedded = true;
  for (const NodeId part : graph_.operands(stack)) binding.data.push_back(graph_.bits(part));
  return binding;
}

const kernel::Binding& Storage::scratch(NodeId value) {
  const int64_t elements = graph_.elements(value);
  const bool pooled =
      scratch_elements_ >= kReuseFrom && program_.schedule.place[value] == kTopLevel;
  auto& pool = reusable_[{graph_.dtype(value), elements}];
  kernel::Binding* binding = nullptr;
  if (pooled && !pool.empty() && pool.begin()->first < plan_.position(value)) {
    binding = pool.extract(pool.begin()).mapped();
  } else {
    binding = &add(value, MemoryClass::Scratch, next_internal_slot_++);
    binding->zeroed = false;
    scratch_elements_ += elements;
    if (pooled) binding->name = fmt::format("scratch{}", bindings_.size());
    const LoopId owner = around(value, Axis::Thread, Axis::Global);
    if (owner != kTopLevel) binding->private_to = variable_of(owner);
  }
  if (pooled) pool.emplace(plan_.last_read(value), binding);
  return *binding;
}

std::vector<kernel::Binding> Storage::finish(bool with_data) && {
  if (with_data) {
    for (size_t k = 0; const Buffer& buffer : program_.initial_buffers()) {
      std::vector<uint32_t>& data = bindings_[k++].data;
      if (std::ranges::all_of(buffer.bytes, [](std::byte byte) { return byte == std::byte{0}; }))
        continue;
      for (size_t element = 0; element < buffer.size(); ++element)
        data.push_back(buffer.get(element));
    }
  }
  return {std::make_move_iterator(bindings_.begin()), std::make_move_iterator(bindings_.end())};
}

}  // namespace uir::lowering
