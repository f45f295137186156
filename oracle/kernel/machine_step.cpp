#include <bit>
#include <cmath>

#include "kernel/arithmetic.hpp"
#include "kernel/machine.hpp"
#include "kernel/names.hpp"

namespace uir::kernel {
namespace {

uint32_t coordinate(uint64_t number, const std::array<uint32_t, 3>& sizes, uint32_t axis) {
  for (uint32_t k = 0; k < axis; ++k) number /= sizes[k];
  return number % sizes[axis];
}

bool spreads_groups(Axis axis) { return axis == Axis::Thread || axis == Axis::Global; }

}  // namespace

int64_t Machine::integer(const Invocation& self, size_t k) const {
  const bool is_signed = facts_.types[instruction(self).op->operands[k]] == Type::I32;
  return is_signed ? int64_t{static_cast<int32_t>(value(self, k))} : int64_t{value(self, k)};
}

void Machine::resume(Invocation& self) {
  using enum Code::Action;
  while (self.state == State::Running) {
    if (self.at == code_.instructions.size()) {
      self.state = State::Done;
      break;
    }
    options_.limits.require(&Limits::steps, ++steps_);
    const Instruction& step = instruction(self);
    uint32_t next = self.at + 1;
    switch (step.action) {
      case Execute: execute(self); break;
      case Move: result(self) = value(self, 0); break;
      case Jump: next = step.target; break;
      case JumpUnless: next = value(self, 0) ? next : step.target; break;
      case LoopStart:
        result(self) = value(self, 0);
        self.registers[step.result + 1] = 0;
        if (follows_axes_ && spreads_groups(step.op->axis)) ++self.actor.era;
        break;
      case LoopTest: next = enter_iteration(self) ? next : step.target; break;
      case LoopNext: ++result(self), ++self.registers[step.result + 1], next = step.target; break;
      case Enter: result(self) = std::exchange(next, step.target); break;
      case Leave: next = value(self, 0); break;
    }
    if (self.state == State::Running) self.at = next;
  }
  if (self.state == State::Done && !self.issued.empty()) {
    self.at = self.issued.front().instruction;
    fail("async-not-awaited", self, "ends without waiting for this copy");
  }
}

bool Machine::enter_iteration(Invocation& self) {
  const Instruction& step = instruction(self);
  const Op& loop = *step.op;
  const bool enters = apply(BinOp::Lt, step.type, result(self), value(self, 1)) == 1U;
  const uint32_t iteration = self.registers[step.result + 1];
  if (follows_axes_ && spreads_groups(loop.axis)) {
    self.actor = enters ? Actor{self.actor.era, iteration} : Actor{self.actor.era + 1};
  } else if (follows_axes_ && (loop.axis == Axis::Local || loop.axis == Axis::Warp)) {
    self.actor.lane = enters ? iteration + 1 : 0;
  }
  if (!enters || private_bindings_.empty()) return enters;
  if (const auto own = private_bindings_.find(loop.name); own != private_bindings_.end()) {
    for (const uint32_t binding : own->second) {
      Memory& fresh = memory(self, binding);
      reset(fresh, binding, fresh.cells.size());
    }
  }
  return true;
}

uint32_t Machine::invocation_id(const Invocation& self) const {
  const uint32_t axis = operand(self, 0);
  const uint32_t local = coordinate(self.number, kernel_.workgroup_size, axis);
  const uint32_t group = coordinate(self.group->number, grid_, axis);
  const Kind kind = instruction(self).op->kind;
  if (kind == Kind::GlobalInvocationId) return group * kernel_.workgroup_size[axis] + local;
  return kind == Kind::WorkgroupId ? group : local;
}

void Machine::execute_arithmetic(Invocation& self) {
  const Op& op = *instruction(self).op;
  const Type type = instruction(self).type;
  const bool casts = op.kind == Kind::Cast;
  const std::optional<uint32_t> bits =
      casts ? convert(type, op.target, value(self, 0), op.in_range)
            : apply(op.bin_op, type, value(self, 0), value(self, 1), op.in_range);
  if (!bits) {
    fail("arithmetic", self, "computes {} of {}{}, which has no {} result", title_of(op),
         to_text(Literal{type, value(self, 0)}),
         casts ? "" : " and " + to_text(Literal{type, value(self, 1)}),
         name_of(casts ? op.target : type));
  }
  result(self) = *bits;
}

void Machine::execute(Invocation& self) {
  using enum Kind;
  const Op& op = *instruction(self).op;
  const auto addressed = [&](Touch touch) -> uint32_t& {
    return cell(self, operand(self, 0), integer(self, 1), touch);
  };
  const auto real = [&](size_t k) { return std::bit_cast<float>(value(self, k)); };
  switch (op.kind) {
    case Literal: result(self) = operand(self, 0); break;
    case LocalInvocationId:
    case GlobalInvocationId:
    case WorkgroupId: result(self) = invocation_id(self); break;
    case SubgroupLocalId: result(self) = self.number % kSubgroupSize; break;
    case SubgroupSize: result(self) = kSubgroupSize; break;
    case BufferLength: result(self) = memory(self, operand(self, 0)).cells.size(); break;
    case LoadGlobal:
    case LoadShared:
    case LoadConstant: result(self) = addressed(Touch::Read); break;
    case StoreGlobal:
    case StoreShared: addressed(Touch::Write) = value(self, 2); break;
    case Atomic: {
      uint32_t& contents = addressed(Touch::Atomic);
      const Type type = kernel_.bindings[operand(self, 0)].element_type;
      result(self) = std::exchange(
          contents,
          apply(op.atomic_op, type, contents, value(self, op.operands.size() - 1), value(self, 2)));
      break;
    }
    case BinOpKind:
    case Cast: execute_arithmetic(self); break;
    case UnOpKind: result(self) = apply(op.un_op, instruction(self).type, value(self, 0)); break;
    case Fma: result(self) = bits_of(std::fma(real(0), real(1), real(2))); break;
    case Select: result(self) = value(self, value(self, 0) ? 1 : 2); break;
    case MatrixMma:
      if (op.mma.shape == MmaShape::M16N16K16) return multiply_tiles(self);
      [[fallthrough]];
    case SubgroupBallot:
    case SubgroupShuffle:
    case SubgroupBroadcast:
    case SubgroupReduce: self.state = State::AtSubgroupOp; break;
    case Barrier: self.state = State::AtBarrier; break;
    case Return: self.state = State::Done; break;
    case AsyncLoad:
    case AsyncStore: issue_copy(self); break;
    case AsyncWait: await_copies(self); break;
    case Trap:
      if (!options_.handled_traps.contains(op.name)) {
        fail("trap", self, "traps with the tag '{}' and the address {}", op.name, integer(self, 0));
      }
      result_.traps.push_back({op.name, value(self, 0)});
      options_.limits.require(&Limits::memory, result_.traps.size() * sizeof(HandledTrap));
      self.trapped.insert(op.name);
      break;
    case Resume:
      if (self.trapped.extract(op.name).empty())
        fail("trap", self, "resumes '{}' without having trapped", op.name);
      break;
    default: break;  // IndirectDispatch has had its effect, and other kinds became other actions.
  }
}

}  // namespace uir::kernel
