#include <algorithm>

#include "base/text.hpp"
#include "kernel/arithmetic.hpp"
#include "kernel/names.hpp"
#include "kernel/verifier.hpp"

namespace uir::kernel {

Type Verifier::type_of(const Op& op, size_t operand) const {
  const Type type = result_.types[op.operands[operand]];
  if (type == Type::Void) throw Abandoned{};
  return type;
}

Type Verifier::expect(const Op& op, size_t operand, Type wanted) {
  const Type type = type_of(op, operand);
  require(type == wanted, "operand-type", "operand {} of {} is {}, but must be {}", operand,
          title_of(op), name_of(type), name_of(wanted));
  return type;
}

Type Verifier::expect_integer(const Op& op, size_t operand) {
  const Type type = type_of(op, operand);
  require(type == Type::I32 || type == Type::U32, "operand-type",
          "operand {} of {} is {}, but must be I32 or U32", operand, title_of(op), name_of(type));
  return type;
}

Type Verifier::accepted(const Op& op, Type operand, Type result) {
  require(result != Type::Void, "operand-type", "{} does not take {}", title_of(op),
          name_of(operand));
  return result;
}

const Binding& Verifier::binding(const Op& op, size_t operand, int uses) {
  const Binding& found = kernel_.bindings[result_.bindings.at(op.operands[operand])];
  require(!(uses & kRead) || found.visibility != Visibility::WriteOnly, "access-rights",
          "{} reads '{}', which is WriteOnly", title_of(op), found.name);
  const bool constant = load_kind(found.memory_class) == Kind::LoadConstant;
  require(!(uses & kWrite) || (found.visibility != Visibility::ReadOnly && !constant),
          "access-rights", "{} writes '{}', which can only be read", title_of(op), found.name);
  const auto is_owner = [&](const auto& loop) { return loop.first == found.private_to; };
  require(found.private_to.empty() || std::ranges::any_of(loops_, is_owner), "binding-scope",
          "'{}' is used outside the loop '{}' that it is private to", found.name, found.private_to);
  return found;
}

void Verifier::expect_class(const Op& op, const Binding& found, bool fits) {
  require(fits, "memory-class", "{} cannot use '{}' here, as it is {} memory", title_of(op),
          found.name, name_of(found.memory_class));
}

Type Verifier::check_access(const Op& op) {
  const bool stores = is_store(op.kind);
  const Binding& found = binding(op, 0, stores ? kWrite : kRead);
  expect_class(op, found, op.kind == (stores ? store_kind : load_kind)(found.memory_class));
  expect_integer(op, 1);
  return stores ? expect(op, 2, found.element_type) : found.element_type;
}

Type Verifier::check_atomic(const Op& op) {
  const Type type = binding(op, 0, kRead | kWrite).element_type;
  accepted(op, type, result_type(BinOp::BitOr, type));
  expect_integer(op, 1);
  for (size_t k = 2; k < op.operands.size(); ++k) expect(op, k, type);
  return type;
}

void Verifier::check_copy(const Op& op) {
  const Binding& from = binding(op, 0, kRead);
  const Binding& to = binding(op, 1, kWrite);
  const Binding& inner = op.kind == Kind::AsyncLoad ? to : from;
  const Binding& outer = op.kind == Kind::AsyncLoad ? from : to;
  expect_class(op, inner, inner.memory_class == MemoryClass::Shared);
  expect_class(op, outer, !outer.is_internal());
  require(from.element_type == to.element_type, "operand-type", "{} copies {} elements to {} ones",
          title_of(op), name_of(from.element_type), name_of(to.element_type));
  expect_integer(op, 2), expect_integer(op, 3);
}

Type Verifier::check_mma(const Op& op) {
  const Mma& mma = op.mma;
  if (mma.shape == MmaShape::M16N16K16) {
    require(mma == Mma{}, "mma-variant", "M16N16K16 takes RowMajor I8 tiles, and adds to I32");
    for (size_t k = 0; k < 9; k += 3) {
      const Binding& tile = binding(op, k, k == 0 ? kRead | kWrite : kRead);
      require(tile.element_type == (k == 0 ? Type::I32 : Type::I8), "operand-type",
              "MatrixMma adds I8 tiles to an I32 tile, but '{}' holds {}", tile.name,
              name_of(tile.element_type));
      expect_integer(op, k + 1);
    }
    return Type::Void;
  }
  const bool halves = mma.a_type == MmaElement::F16 || mma.a_type == MmaElement::BF16;
  require(halves && mma == Mma{mma.shape, MmaLayout::RowMajor, MmaLayout::ColMajor, mma.a_type,
                               mma.a_type, MmaElement::F32},
          "mma-variant",
          "M16N8K16 takes RowMajor A and ColMajor B, both F16 or both BF16, and adds to F32");
  for (size_t k = 0; k < 10; ++k) expect(op, k, k < 6 ? Type::U32 : Type::F32);
  return Type::F32;
}

Type Verifier::check_call(const Op& op) {
  const auto found = functions_.find(op.name);
  require(found != functions_.end(), "unknown-callee",
          "no function '{}' is defined before this call", op.name);
  const auto& [function, type] = found->second;
  require(op.operands.size() == function->parameters.size(), "operand-count",
          "'{}' takes {}, not {}", op.name, counted(function->parameters.size(), "operand"),
          op.operands.size());
  for (size_t k = 0; k < op.operands.size(); ++k) expect(op, k, function->parameters[k].type);
  return type;
}

Type Verifier::check_carrier(const Op& op) {
  if (op.kind == Kind::LoopCarrierInit && !carriers_.contains(op.name)) {
    carrier_order_.push_back(op.name);
    return carriers_[op.name] = result_.types[op.operands[0]];
  }
  const auto found = carriers_.find(op.name);
  require(found != carriers_.end(), "unpaired-carrier", "no LoopCarrierInit of '{}' is in scope",
          op.name);
  if (op.kind == Kind::LoopCarrier || found->second == Type::Void) return found->second;
  return expect(op, 0, found->second);
}

Type Verifier::check_loop_index(const Op& op) {
  const auto loop = std::find_if(loops_.rbegin(), loops_.rend(),
                                 [&](const auto& open) { return open.first == op.name; });
  require(loop != loops_.rend(), "unpaired-loop-index", "no loop around this op counts '{}'",
          op.name);
  return loop->second;
}

void Verifier::check_dispatch(const Op& op) {
  const Binding& counts = binding(op, 0, kRead);
  expect_class(op, counts, !counts.is_internal());
  require(counts.element_type == Type::U32, "operand-type", "the counts in '{}' must be U32",
          counts.name);
  require(loops_.empty() && branches_ == 0 && !std::exchange(dispatches_, true),
          "indirect-dispatch",
          "a kernel has at most one IndirectDispatch, outside every loop and branch");
}

Type Verifier::check_types(const Op& op, const Body& body) {
  using enum Kind;
  switch (op.kind) {
    case Literal: return body.literals[op.operands[0]].type;
    case Copy: return type_of(op, 0);
    case LocalInvocationId:
    case GlobalInvocationId:
    case WorkgroupId:
      require(op.operands[0] <= 2, "axis-range", "the axis is 0, 1 or 2, not {}", op.operands[0]);
      return Type::U32;
    case SubgroupLocalId:
    case SubgroupSize: return Type::U32;
    case BufferLength: return binding(op, 0, 0), Type::U32;
    case LoopIndex: return check_loop_index(op);
    case LoopCarrierInit:
    case LoopCarrier:
    case LoopCarrierEnd: return check_carrier(op);
    case LoadGlobal:
    case LoadShared:
    case LoadConstant:
    case StoreGlobal:
    case StoreShared: return check_access(op);
    case BinOpKind:
      return accepted(op, type_of(op, 0), result_type(op.bin_op, expect(op, 1, type_of(op, 0))));
    case UnOpKind: return accepted(op, type_of(op, 0), result_type(op.un_op, type_of(op, 0)));
    case Fma: return expect(op, 0, Type::F32), expect(op, 1, Type::F32), expect(op, 2, Type::F32);
    case MatrixMma: return check_mma(op);
    case Select: return expect(op, 0, Type::Bool), expect(op, 2, type_of(op, 1));
    case Cast:
      require(op.target != Type::Void && (type_of(op, 0) != Type::F32 || op.target != Type::I8),
              "operand-type", "there is no Cast from {} to {}", name_of(type_of(op, 0)),
              name_of(op.target));
      return op.target;
    case Atomic: return check_atomic(op);
    case SubgroupBallot: return expect(op, 0, Type::Bool), Type::U32;
    case SubgroupShuffle:
    case SubgroupBroadcast: return expect_integer(op, 1), type_of(op, 0);
    case SubgroupReduce:
      return accepted(op, type_of(op, 0), result_type(bin_op_of(op.reduce_op), type_of(op, 0)));
    case StructuredIfThen:
    case StructuredIfThenElse: return expect(op, 0, Type::Bool);
    case StructuredForLoop: return expect(op, 1, expect_integer(op, 0));
    case AsyncLoad:
    case AsyncStore: copies_.emplace(op.name, place_), check_copy(op); break;
    case AsyncWait: waits_.emplace(op.name, place_); break;
    case Trap: return traps_.emplace(op.name, place_), expect_integer(op, 0);
    case Resume: resumes_.emplace(op.name, place_); break;
    case IndirectDispatch: check_dispatch(op); break;
    case Call: return check_call(op);
    case OpaqueExpr:
    case OpaqueNode: report("unknown-extension", "the extension '{}' is unknown", op.name); break;
    case StructuredBlock:
    case Region:
    case Return:
    case Barrier: break;
  }
  return Type::Void;
}

}  // namespace uir::kernel
