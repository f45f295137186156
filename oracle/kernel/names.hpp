#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernel/kernel.hpp"

namespace uir::kernel {

/// The names of an enum of kernel.hpp, as the JSON and the text spell them, in order.
template <class Enum>
std::span<const std::string_view> spellings();

template <class Enum>
std::string_view name_of(Enum value) {
  return spellings<Enum>()[static_cast<size_t>(value)];
}

/// The operator of a BinOpKind or UnOpKind, and the kind of any other op.
std::string_view title_of(const Op& op);

/// "true", "-3", "1.5", "2.0", "-inf": the shortest text that tells the value and reads back.
std::string to_text(Literal literal);

/// Calls `visit(key, field)` for each field of the op's kind, other than the operator of a
/// BinOpKind or UnOpKind and the boxed part of an extension.
template <class OpOrConst, class Visit>
void for_each_field(OpOrConst& op, Visit&& visit) {
  using enum Kind;
  switch (op.kind) {
    case StructuredForLoop: visit("loop_var", op.name), visit("axis", op.axis); break;
    case LoopIndex: visit("loop_var", op.name); break;
    case LoopCarrierInit:
    case LoopCarrier:
    case LoopCarrierEnd: visit("name", op.name); break;
    case MatrixMma:
      visit("shape", op.mma.shape);
      visit("a_layout", op.mma.a_layout), visit("b_layout", op.mma.b_layout);
      visit("a_type", op.mma.a_type), visit("b_type", op.mma.b_type);
      visit("accum_type", op.mma.accum_type);
      break;
    case Cast: visit("target", op.target); break;
    case Atomic: visit("op", op.atomic_op), visit("ordering", op.ordering); break;
    case SubgroupReduce: visit("op", op.reduce_op); break;
    case Barrier: visit("ordering", op.ordering); break;
    case Region: visit("generator", op.name); break;
    case AsyncLoad:
    case AsyncStore:
    case AsyncWait:
    case Trap:
    case Resume: visit("tag", op.name); break;
    case IndirectDispatch: visit("count_offset", op.count_offset); break;
    case Call: visit("op_id", op.name); break;
    case OpaqueExpr:
    case OpaqueNode: visit("extension_kind", op.name); break;
    default: break;
  }
}

}  // namespace uir::kernel
