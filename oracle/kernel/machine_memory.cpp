#include <algorithm>

#include "base/text.hpp"
#include "kernel/contract.hpp"
#include "kernel/machine.hpp"

namespace uir::kernel {
namespace {

std::string_view verb(Touch touch) {
  return touch == Touch::Read ? "reads" : touch == Touch::Write ? "writes" : "atomically updates";
}

}  // namespace

void Machine::reset(Memory& memory, uint32_t binding, size_t size) const {
  const Binding& declared = kernel_.bindings[binding];
  memory.cells.assign(size, 0);
  memory.written.assign(declared.is_internal() && !declared.zeroed ? size : 0, false);
  memory.history.assign(can_race_[binding] ? size : 0, {});
  memory.in_flight.assign(copied_into_[binding] ? size : 0, 0);
}

Machine::Memory& Machine::memory(Invocation& self, uint32_t binding) {
  const MemoryClass where = kernel_.bindings[binding].memory_class;
  if (where == MemoryClass::Scratch) return self.scratch[binding];
  return where == MemoryClass::Shared ? self.group->shared[binding] : global_[binding];
}

uint32_t& Machine::cell(Invocation& self, uint32_t binding, int64_t index, Touch touch) {
  Memory& touched = memory(self, binding);
  const std::string& name = kernel_.bindings[binding].name;
  if (static_cast<uint64_t>(index) >= touched.cells.size()) {
    fail("out-of-range", self, "{} '{}'[{}], but it has {}", verb(touch), name, index,
         counted(touched.cells.size(), "element"));
  }
  check_slices(self, binding, index, touch);
  check_own_copies(self, binding, index, touch);
  const auto covers = [&](const AsyncCopy& copy) { return copy.to.contains(binding, index); };
  if (!touched.in_flight.empty() && touched.in_flight[index] > 0 &&
      std::ranges::none_of(self.awaited, covers)) {
    fail("async-use-before-wait", self,
         "{} '{}'[{}] before the invocation that copies into it has waited", verb(touch), name,
         index);
  }
  if (!touched.written.empty()) {
    if (touch != Touch::Write && !touched.written[index]) {
      fail("uninitialized", self, "{} '{}'[{}], which nothing has written", verb(touch), name,
           index);
    }
    touched.written[index] = true;
  }
  check_race(self, self.at, touched, binding, index, touch);
  return touched.cells[index];
}

void Machine::check_slices(const Invocation& self, uint32_t binding, uint64_t index, Touch touch) {
  const Binding& declared = kernel_.bindings[binding];
  if (declared.slices.empty()) return;
  for (uint32_t at = instruction(self).loop; at != Code::kNone; at = code_.instructions[at].loop) {
    const Instruction& loop = code_.instructions[at];
    const auto slice = declared.slices.find(loop.op->name);
    const uint64_t counter = self.registers[loop.result];
    if (slice != declared.slices.end() && index - counter * slice->second >= slice->second) {
      fail("out-of-range", self, "{} '{}'[{}], which is outside the slice of {} = {}", verb(touch),
           declared.name, index, loop.op->name, counter);
    }
  }
}

void Machine::check_own_copies(const Invocation& self, uint32_t binding, uint64_t index,
                               Touch touch) {
  const std::string& name = kernel_.bindings[binding].name;
  for (const AsyncCopy& copy : self.issued) {
    if (copy.to.contains(binding, index) ||
        (touch != Touch::Read && copy.from.contains(binding, index))) {
      fail("async-use-before-wait", self, "{} '{}'[{}] before it waits for the copy '{}'",
           verb(touch), name, index, code_.instructions[copy.instruction].op->name);
    }
  }
}

void Machine::check_race(const Invocation& self, uint32_t at, Memory& touched, uint32_t binding,
                         uint64_t index, Touch touch) {
  if (touched.history.empty()) return;
  const auto conflict = touched.history[index].record({self.actor, at}, touch);
  if (!conflict) return;
  const Event& earlier = conflict->event;
  const auto is_own_copy = [&](const AsyncCopy& copy) {
    return copy.instruction == earlier.instruction && copy.to.contains(binding, index);
  };
  if (touch == Touch::Read && std::ranges::any_of(self.awaited, is_own_copy)) return;
  if (!races_.insert(std::minmax(at, earlier.instruction)).second) return;
  report("data-race", at, "{} {} '{}'[{}], which {} {} at {} with no barrier between them",
         describe(self.actor), verb(touch), kernel_.bindings[binding].name, index,
         describe(earlier.actor), verb(conflict->touch),
         to_text(code_.place_of(earlier.instruction)));
}

void Machine::multiply_tiles(Invocation& self) {
  constexpr int64_t kSide = 16;
  const auto at = [&](size_t tile, int64_t row, int64_t column, Touch touch) -> uint32_t& {
    const int64_t index = integer(self, 3 * tile + 1) + row * operand(self, 3 * tile + 2) + column;
    return cell(self, operand(self, 3 * tile), index, touch);
  };
  steps_ += kSide * kSide * kSide;
  for (int64_t i = 0; i < kSide; ++i) {
    for (int64_t j = 0; j < kSide; ++j) {
      uint32_t sum = at(0, i, j, Touch::Read);
      for (int64_t k = 0; k < kSide; ++k)
        sum += at(1, i, k, Touch::Read) * at(2, k, j, Touch::Read);
      at(0, i, j, Touch::Write) = sum;
    }
  }
}

void Machine::issue_copy(Invocation& self) {
  const bool loads = instruction(self).op->kind == Kind::AsyncLoad;
  const int64_t width = size_of(kernel_.bindings[operand(self, 0)].element_type);
  const int64_t offset = integer(self, 2);
  const int64_t size = integer(self, 3);
  if (offset < 0 || size < 0 || offset % width != 0 || size % width != 0) {
    fail("out-of-range", self, "copies {} bytes at byte {}, which are not whole elements", size,
         offset);
  }
  const auto first = static_cast<uint64_t>(offset / width);
  const auto count = static_cast<uint64_t>(size / width);
  AsyncCopy copy{self.at,
                 {operand(self, 0), loads ? first : 0, count},
                 {operand(self, 1), loads ? 0 : first, count}};
  Memory& destination = memory(self, copy.to.binding);
  if (count > 0 && copy.to.first + count > destination.cells.size()) {
    fail("out-of-range", self, "copies up to '{}'[{}], but it has {}",
         kernel_.bindings[copy.to.binding].name, copy.to.first + count - 1,
         counted(destination.cells.size(), "element"));
  }
  for (uint64_t k = 0; k < count; ++k) {
    check_own_copies(self, copy.to.binding, copy.to.first + k, Touch::Write);
    copy.values.push_back(
        cell(self, copy.from.binding, static_cast<int64_t>(copy.from.first + k), Touch::Read));
    ++destination.in_flight[copy.to.first + k];
  }
  steps_ += count;
  if (count > 0) self.issued.push_back(std::move(copy));
}

void Machine::await_copies(Invocation& self) {
  const std::string& tag = instruction(self).op->name;
  for (AsyncCopy& copy : std::exchange(self.issued, {})) {
    if (code_.instructions[copy.instruction].op->name != tag) {
      self.issued.push_back(std::move(copy));
      continue;
    }
    Memory& destination = memory(self, copy.to.binding);
    for (uint64_t index = copy.to.first; const uint32_t bits : std::exchange(copy.values, {})) {
      // Invocations that all issue the same copy make one copy between them.
      const bool repeats =
          !destination.history.empty() && destination.cells[index] == bits &&
          destination.history[index].last_write().instruction == copy.instruction &&
          !destination.history[index].last_write().actor.precedes(self.actor);
      if (!repeats)
        check_race(self, copy.instruction, destination, copy.to.binding, index, Touch::Write);
      if (!destination.written.empty()) destination.written[index] = true;
      --destination.in_flight[index];
      destination.cells[index++] = bits;
    }
    const auto is_same = [&](const AsyncCopy& old) {
      return old.instruction == copy.instruction && old.to == copy.to;
    };
    if (group_size_ > 1 && std::ranges::none_of(self.awaited, is_same))
      self.awaited.push_back(std::move(copy));
  }
}

}  // namespace uir::kernel
