#pragma once

#include <string_view>

#include "kernel/kernel.hpp"

namespace uir::kernel {

/// What an operand is.
enum Role : char {
  kValue = 'v',    ///< A result.
  kSlot = 's',     ///< A binding.
  kLiteral = 'l',  ///< An index into the body's literals.
  kChild = 'b',    ///< An index into the body's children.
  kNumber = 'n',   ///< Itself: an axis or a stride.
};

struct Contract {
  std::string_view roles;  ///< One Role for each operand.
  uint8_t results = 0;     ///< How many consecutive ids it defines.
  bool variadic = false;   ///< Any number of values.
  bool pure = false;       ///< It does nothing but give its result.

  Role role(size_t operand) const { return variadic ? kValue : Role{roles[operand]}; }
};

Contract contract(const Op& op);

/// Calls `visit(operand)` for each operand of that role. The op must have the right number.
template <class OpOrConst, class Visit>
void for_each_operand(OpOrConst& op, Role role, Visit&& visit) {
  const Contract rules = contract(op);
  for (size_t k = 0; k < op.operands.size(); ++k) {
    if (rules.role(k) == role) visit(op.operands[k]);
  }
}

inline bool is_load(Kind kind) {
  return kind == Kind::LoadGlobal || kind == Kind::LoadShared || kind == Kind::LoadConstant;
}

inline bool is_store(Kind kind) { return kind == Kind::StoreGlobal || kind == Kind::StoreShared; }

Kind load_kind(MemoryClass memory);
Kind store_kind(MemoryClass memory);

/// The slot that an op writes, if it writes one.
std::optional<uint32_t> written_slot(const Op& op);

/// The type that an op gives for operands of this type, or Void if it does not take them.
Type result_type(BinOp op, Type operands);
Type result_type(UnOp op, Type operand);

inline uint32_t size_of(Type type) { return type == Type::Bool || type == Type::I8 ? 1 : 4; }

}  // namespace uir::kernel
