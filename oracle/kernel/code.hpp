#pragma once

#include <vector>

#include "kernel/verify.hpp"

namespace uir::kernel {

/// A kernel as a flat list with jumps, so that an invocation can stop at a barrier with nothing to
/// remember but its registers and its place.
struct Code {
  static constexpr uint32_t kNone = UINT32_MAX;

  enum class Action : uint8_t {
    Execute,     ///< The op itself.
    Move,        ///< Operand 0 to the result.
    Jump,        ///< To `target`.
    JumpUnless,  ///< The same, if operand 0 is false.
    LoopStart,   ///< The result is the counter, and the register after it counts the iterations.
    LoopTest,    ///< Starts an iteration, or leaves for `target`.
    LoopNext,
    Enter,  ///< Calls `target`, with the way back in the result.
    Leave,  ///< Goes back to where operand 0 says.
  };

  struct Instruction {
    Action action = Action::Execute;
    Type type = Type::Void;  ///< Of the first operand that is a value.
    const Op* op = nullptr;
    /// Where its operands start in `operands`. There a value is a register, a slot is an index
    /// into Kernel::bindings, and a literal is its bits.
    uint32_t first_operand = 0;
    uint32_t result = kNone;
    uint32_t target = 0;
    uint32_t loop = kNone;  ///< The LoopStart of the innermost loop around it.
    uint32_t body = 0;      ///< An index into `bodies`.
    uint32_t op_index = 0;
  };

  Code(const Kernel& kernel, const Verification& facts);

  Place place_of(uint32_t instruction) const;

  std::vector<Instruction> instructions;
  std::vector<uint32_t> operands;
  std::vector<Place> bodies;
  uint32_t registers = 0;
  uint32_t entry = 0;  ///< An invocation is done when it reaches the end of the list.
};

}  // namespace uir::kernel
