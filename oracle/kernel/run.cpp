#include "kernel/run.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "kernel/contract.hpp"
#include "kernel/machine.hpp"

namespace uir::kernel {
namespace {

/// Workgroups and invocations are numbered in 32 bits.
uint64_t volume(const std::array<uint32_t, 3>& sizes, std::string_view what) {
  uint64_t product = 1;
  for (const uint32_t size : sizes) {
    product *= size;
    if (product > UINT32_MAX)
      throw Undecided("more than {} {} is past our limit", UINT32_MAX, what);
  }
  return product;
}

}  // namespace

Machine::Machine(const Kernel& kernel, const RunOptions& options)
    : kernel_(kernel),
      options_(options),
      facts_(require_valid(kernel)),
      code_(kernel, facts_),
      grid_(options.grid),
      can_race_(kernel.bindings.size()),
      copied_into_(kernel.bindings.size()),
      global_(kernel.bindings.size()) {}

RunResult Machine::run() && {
  try {
    survey();
    allocate();
    run_grid();
  } catch (const Stop&) {
    // The buffers as they were at the stop still help to find the fault.
  }
  for (size_t k = 0; k < global_.size(); ++k) {
    const Binding& binding = kernel_.bindings[k];
    if (binding.is_parameter()) result_.buffers[binding.slot] = std::move(global_[k].cells);
  }
  return std::move(result_);
}

std::string Machine::describe(const Actor& actor) const {
  if (!follows_axes_) return fmt::format("invocation {} of workgroup {}", actor.lane, actor.group);
  if (actor.lane == 0) return fmt::format("parallel iteration {}", actor.group);
  return fmt::format("thread {} of parallel iteration {}", actor.lane - 1, actor.group);
}

void Machine::survey() {
  bool has_axes = false;
  for (uint32_t at = 0; at < code_.instructions.size(); ++at) {
    const Instruction& step = code_.instructions[at];
    has_axes |= step.action == Code::Action::LoopStart && step.op->axis != Axis::Loop;
    if (step.action != Code::Action::Execute) continue;
    const Op& op = *step.op;
    syncs_grid_ |= op.kind == Kind::Barrier && op.ordering == Ordering::GridSync;
    if (op.kind == Kind::IndirectDispatch) read_indirect_grid(at);
    if (const auto slot = written_slot(op)) {
      const size_t binding = facts_.bindings.at(*slot);
      can_race_[binding] = kernel_.bindings[binding].memory_class != MemoryClass::Scratch;
      if (op.kind == Kind::AsyncLoad || op.kind == Kind::AsyncStore) copied_into_[binding] = true;
    }
  }
  groups_ = volume(grid_, "workgroups");
  group_size_ = volume(kernel_.workgroup_size, "invocations in a workgroup");
  options_.limits.require(&Limits::steps, groups_ * group_size_);
  const bool alone = groups_ * group_size_ == 1;
  follows_axes_ = alone && has_axes;
  if (alone && !has_axes) can_race_.assign(can_race_.size(), false);
}

void Machine::read_indirect_grid(uint32_t at) {
  const Op& op = *code_.instructions[at].op;
  const Binding& binding = kernel_.bindings[facts_.bindings.at(op.operands[0])];
  const auto input = options_.inputs.find(binding.slot);
  const std::vector<uint32_t>& counts =
      input == options_.inputs.end() ? binding.data : input->second;
  if (counts.size() < 3 || op.count_offset > counts.size() - 3) {
    report("out-of-range", at, "the grid is three counts from '{}'[{}], but it was given {}",
           binding.name, op.count_offset, counted(counts.size(), "element"));
    throw Stop{};
  }
  std::copy_n(&counts[op.count_offset], 3, grid_.begin());
}

void Machine::allocate() {
  for (const auto& [slot, contents] : options_.inputs) {
    const auto found = facts_.bindings.find(slot);
    if (found == facts_.bindings.end() || !kernel_.bindings[found->second].is_parameter()) {
      throw Undecided("the kernel has no parameter at slot {}", slot);
    }
    const Binding& binding = kernel_.bindings[found->second];
    if (binding.element_count.value_or(contents.size()) != contents.size()) {
      throw Undecided("'{}' has {}, but its input has {}", binding.name,
                      counted(*binding.element_count, "element"), contents.size());
    }
  }
  // In floating point, where no product of sizes can overflow.
  double bytes = 0;
  const auto reserve = [&](double more) {
    bytes += more;
    if (bytes > static_cast<double>(options_.limits.memory))
      options_.limits.exceed(&Limits::memory);
  };
  const double groups = syncs_grid_ ? static_cast<double>(groups_) : 1;
  const double invocations = groups * static_cast<double>(group_size_);
  reserve(invocations *
          static_cast<double>(sizeof(Invocation) + sizeof(uint32_t) * code_.registers +
                              sizeof(Memory) * global_.size()));
  for (uint32_t k = 0; k < global_.size(); ++k) {
    const Binding& binding = kernel_.bindings[k];
    const auto input = options_.inputs.find(binding.slot);
    const bool given = input != options_.inputs.end();
    const uint64_t size = binding.element_count ? *binding.element_count
                          : given               ? input->second.size()
                                                : groups_ * group_size_;
    const double copies = !binding.is_internal()                        ? 1
                          : binding.memory_class == MemoryClass::Shared ? groups
                                                                        : invocations;
    reserve(copies * static_cast<double>(size) *
            static_cast<double>(sizeof(uint32_t) + (can_race_[k] ? sizeof(History) : 0)));
    if (!binding.private_to.empty()) private_bindings_[binding.private_to].push_back(k);
    if (binding.is_internal()) continue;
    reset(global_[k], k, size);
    std::ranges::copy(given ? input->second : binding.data, global_[k].cells.begin());
  }
}

void Machine::start(Workgroup& group, uint64_t number) {
  const auto fill = [&](std::vector<Memory>& memories, MemoryClass wanted) {
    memories.resize(global_.size());
    for (uint32_t k = 0; k < memories.size(); ++k) {
      const Binding& binding = kernel_.bindings[k];
      if (binding.memory_class == wanted) reset(memories[k], k, *binding.element_count);
    }
  };
  group.number = number;
  fill(group.shared, MemoryClass::Shared);
  group.invocations.resize(group_size_);
  for (uint32_t lane = 0; Invocation & self : group.invocations) {
    self = {&group,
            lane,
            {1, static_cast<uint32_t>(number), 0, lane},
            State::Running,
            code_.entry,
            std::move(self.registers),
            std::move(self.scratch)};
    self.registers.resize(code_.registers);
    fill(self.scratch, MemoryClass::Scratch);
    ++lane;
  }
}

void Machine::run_grid() {
  // Workgroups take turns in one place, unless they must all be alive to meet at a barrier.
  std::vector<Workgroup> groups(syncs_grid_ ? groups_ : 1);
  for (uint64_t number = 0; number < groups_; ++number) {
    Workgroup& group = groups[syncs_grid_ ? number : 0];
    start(group, number);
    advance(group);
  }
  while (syncs_grid_ && groups_ > 0) {
    const Invocation& first = groups.front().invocations.front();
    for (const Workgroup& group : groups) require_together(first, group.invocations.front());
    if (first.state == State::Done) return;
    for (Workgroup& group : groups) {
      release(group, true);
      advance(group);
    }
  }
}

void Machine::advance(Workgroup& group) {
  const std::span<Invocation> all = group.invocations;
  for (;;) {
    for (Invocation& self : all) {
      if (self.state == State::Running) resume(self);
    }
    bool moved = false;
    for (size_t first = 0; first < all.size(); first += kSubgroupSize) {
      moved |=
          step_subgroup(all.subspan(first, std::min<size_t>(kSubgroupSize, all.size() - first)));
    }
    if (moved) continue;
    for (const Invocation& self : all.subspan(1)) require_together(all.front(), self);
    if (all.front().state == State::Done ||
        instruction(all.front()).op->ordering == Ordering::GridSync)
      return;
    release(group, false);
  }
}

std::vector<uint32_t> Machine::position(const Invocation& self) const {
  std::vector<uint32_t> path{self.at};
  for (uint32_t loop = instruction(self).loop; loop != Code::kNone;
       loop = code_.instructions[loop].loop) {
    path.insert(path.end(), {self.registers[code_.instructions[loop].result + 1], loop});
  }
  std::ranges::reverse(path);
  return path;
}

void Machine::require_together(const Invocation& one, const Invocation& other) {
  if (one.state == State::Done && other.state == State::Done) return;
  if (one.state == State::Done) return require_together(other, one);
  if (other.state == State::Done) {
    fail("divergent-barrier", one, "waits at a barrier that {} has ended without reaching",
         describe(other.actor));
  }
  if (one.at != other.at) {
    fail("divergent-barrier", one, "waits at this barrier, and {} at {}", describe(other.actor),
         to_text(code_.place_of(other.at)));
  }
  if (position(one) != position(other)) {
    fail("divergent-barrier", one, "and {} wait at this barrier in different iterations",
         describe(other.actor));
  }
}

void Machine::release(Workgroup& group, bool grid) {
  for (Invocation& self : group.invocations) {
    ++(grid ? self.actor.era : self.actor.epoch);
    ++self.at;
    self.state = State::Running;
    self.awaited.clear();
  }
}

RunResult run(const Kernel& kernel, const RunOptions& options) {
  return Machine(kernel, options).run();
}

}  // namespace uir::kernel
