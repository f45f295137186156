#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "eval/affine.hpp"
#include "ir/arithmetic.hpp"
#include "ir/graph.hpp"

namespace uir::eval {

using ArrayId = uint32_t;

/// Memory as a routine sees it. Two arrays overlap only if neither is written.
struct Array {
  Bits* data = nullptr;  ///< Null if it is private.
  int64_t size = 0;
  /// The loop to which it is private: each iteration writes an element before it reads it.
  Id scope = kNone;
  bool written = false;
};

enum class Kind : uint8_t {
  Constant,  ///< `number`. It is in no body.
  Loop,      ///< Runs `body` `number` times, or as often as its operand says. Gives the counter.
  Apply,     ///< The elementwise `op`.
  Load,      ///< `array[address]`
  Store,     ///< `array[address]` = its operand.
  Check,     ///< Stops the run if `violates` its two operands. `address` is its place in `node`.
  Observe,   ///< Shows `number` elements from `array[address]` on, for `node`.
  Carry,     ///< Its first operand, and in later iterations what its second was in the one before.
};

/// How a loop runs.
enum class Mode : uint8_t {
  Serial,       ///< One iteration at a time.
  Lanes,        ///< `width` independent iterations at a time, inner loops in lockstep.
  Scan,         ///< What is not carried `width` iterations at a time, then the rest in order.
  Contraction,  ///< As a matrix product, inner loops and all.
};

/// How an instruction in a Lanes or Scan loop runs.
enum class Role : uint8_t {
  Uniform,  ///< Once for all lanes. So does everything outside such a loop.
  Varying,  ///< On a vector.
  Folded,   ///< A Carry and its update, which do nothing but fold a vector.
  Carried,  ///< Lane by lane, after the roles above.
  Later,    ///< On a vector, after what is carried.
};

struct Instruction {
  Kind kind = Kind::Constant;
  Op op = Op::Const;
  DType from = DType::Void;  ///< Of the last operand.
  DType to = DType::Void;
  std::array<Id, 3> operands{kNone, kNone, kNone};
  int64_t number = 0;
  NodeId node = kNoNode;  ///< For a Loop, its range, unless it sweeps over elements.
  ArrayId array = 0;
  Affine address;
  std::vector<Id> body;
  Id loop = kNone;  ///< Whose body it is in.

  // The plan.
  Mode mode = Mode::Serial;
  Role role = Role::Uniform;
  uint32_t width = 1;
  uint32_t threads = 1;
  bool is_link = false;  ///< Only the next instruction needs it, as its first operand.

  static Instruction load(ArrayId array, Affine address) {
    return {.kind = Kind::Load, .array = array, .address = std::move(address)};
  }
  static Instruction store(ArrayId array, Affine address, Id value) {
    return {.kind = Kind::Store,
            .operands = {value, kNone, kNone},
            .array = array,
            .address = std::move(address)};
  }
  static Instruction copy(Id value) {
    return {.kind = Kind::Apply, .op = Op::Detach, .operands = {value, kNone, kNone}};
  }

  bool is_access() const { return kind == Kind::Load || kind == Kind::Store; }
  bool is_batched() const { return mode == Mode::Lanes || mode == Mode::Scan; }
  bool is_copy() const { return kind == Kind::Apply && op == Op::Detach; }
  bool is_on_vectors() const { return role == Role::Varying || role == Role::Later; }
  bool has_dynamic_bound() const { return kind == Kind::Loop && operands[0] != kNone; }

  /// Calls `use` with each value that it needs, by reference.
  template <class Self, class Use>
  static void for_each_input(Self& instruction, Use use) {
    for (auto& operand : instruction.operands) {
      if (operand != kNone) use(operand);
    }
    for (auto& term : instruction.address.terms) use(term.value);
  }
};

/// One top-level statement, as loops over scalars. Tensor ops and written loops both take this
/// form, so one optimizer and one machine serve both. A value that is used after its loop is that
/// of the last iteration.
class Routine {
 public:
  /// A loop that runs once, around everything.
  static constexpr Id kRoot = 0;

  Routine();

  Instruction& operator[](Id id) { return code_[id]; }
  const Instruction& operator[](Id id) const { return code_[id]; }
  Id size() const { return code_.size(); }

  std::vector<Array> arrays;
  bool is_optimized = false;

  /// Puts it in no body, and invalidates references to instructions.
  Id create(Instruction instruction);
  Id append(Id loop, Instruction instruction);
  Id constant(Bits bits) { return create({.number = bits, .loop = kRoot}); }
  /// Forgets the instructions from `first` on, which were all appended within `loop`.
  void truncate(Id loop, Id first);

  /// Whether `id` is `loop` or lies in it.
  bool is_within(Id id, Id loop) const;
  /// Whether an instruction of this kind lies in the loop, at any depth.
  bool holds(Id loop, Kind kind) const;
  bool is_innermost(Id loop) const { return !holds(loop, Kind::Loop); }
  /// The links that lead to an instruction, and then itself.
  std::vector<Id> chain_ending_in(Id id) const;
  /// Whether the array is private to `loop` or to a loop in it.
  bool is_private(ArrayId array, Id loop) const { return is_within(arrays[array].scope, loop); }

  /// How a value looks from inside a batched loop.
  Role role_in(Id batched, Id value) const {
    if (value == batched) return Role::Varying;
    return is_within(value, batched) ? code_[value].role : Role::Uniform;
  }

  /// Calls `visit` with everything in the loop, in order, each inner loop before its body.
  template <class Visit>
  void walk(Id loop, Visit&& visit) const {
    for (const Id id : code_[loop].body) {
      visit(id);
      if (code_[id].kind == Kind::Loop) walk(id, visit);
    }
  }

  /// The steps in one iteration of the loop, but for those of loops with dynamic bounds.
  uint64_t steps_per_iteration(Id loop) const;

 private:
  std::vector<Instruction> code_;
};

/// NaNs aside, which are all one to the language.
constexpr bool commutes(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::Max || op == Op::Xor;
}

/// Calls `use` with the test of a Check, as `with_arithmetic` does: 1 stops the run. An Index tests
/// an index and an extent, an Assert its two sides, and other ops the operand that can make them
/// fail.
template <class Use>
decltype(auto) with_violation(Op op, DType from, Use&& use) {
  switch (op) {
    case Op::Div:
    case Op::Mod: return use([](Bits a, Bits) { return to_bits(fails(Op::Div, a, a)); });
    case Op::Shl: return use([](Bits a, Bits) { return to_bits(fails(Op::Shl, a, a)); });
    case Op::Truncate: return use([](Bits a, Bits) { return to_bits(fails(Op::Truncate, a, a)); });
    case Op::Index: return use([](Bits index, Bits extent) { return to_bits(index >= extent); });
    case Op::Assert:
      if (from != DType::F32) return use([](Bits a, Bits b) { return to_bits(a != b); });
      return use([](Bits a, Bits b) { return to_bits(!same_value(DType::F32, a, b)); });
    default: return use([](Bits, Bits) { return to_bits(true); });
  }
}

inline bool violates(Op op, DType from, Bits a, Bits b) {
  return with_violation(op, from, [&](auto test) { return test(a, b) != 0; });
}

}  // namespace uir::eval
