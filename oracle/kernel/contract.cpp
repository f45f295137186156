#include "kernel/contract.hpp"

namespace uir::kernel {
namespace {

constexpr Contract pure(std::string_view roles) { return {roles, 1, false, true}; }
constexpr Contract giving(std::string_view roles) { return {roles, 1}; }
constexpr Contract effect(std::string_view roles) { return {roles}; }

constexpr Type only_if(bool accepted, Type type) { return accepted ? type : Type::Void; }

}  // namespace

Contract contract(const Op& op) {
  using enum Kind;
  switch (op.kind) {
    case Literal: return pure("l");
    case LocalInvocationId:
    case GlobalInvocationId:
    case WorkgroupId: return pure("n");
    case SubgroupLocalId:
    case SubgroupSize:
    case LoopCarrier: return pure("");
    case LoopIndex: return giving("");
    case BufferLength: return pure("s");
    case LoadGlobal:
    case LoadShared:
    case LoadConstant: return pure("sv");
    case Copy:
    case UnOpKind:
    case Cast: return pure("v");
    case BinOpKind: return pure("vv");
    case Fma:
    case Select: return pure("vvv");
    case Call: return {"", 1, true, true};
    case StoreGlobal:
    case StoreShared: return effect("svv");
    case MatrixMma:
      return op.mma.shape == MmaShape::M16N8K16 ? Contract{"vvvvvvvvvv", 4} : effect("svnsvnsvn");
    case Atomic: {
      const bool compares = op.atomic_op == AtomicOp::CompareExchange ||
                            op.atomic_op == AtomicOp::CompareExchangeWeak;
      return giving(compares ? "svvv" : "svv");
    }
    case SubgroupBallot:
    case SubgroupReduce: return giving("v");
    case SubgroupShuffle:
    case SubgroupBroadcast: return giving("vv");
    case LoopCarrierInit:
    case LoopCarrierEnd:
    case Trap: return effect("v");
    case StructuredIfThen: return effect("vb");
    case StructuredIfThenElse: return effect("vbb");
    case StructuredForLoop: return effect("vvb");
    case StructuredBlock:
    case Region: return effect("b");
    case AsyncLoad:
    case AsyncStore: return effect("ssvv");
    case IndirectDispatch: return effect("s");
    case Return:
    case Barrier:
    case AsyncWait:
    case Resume: return effect("");
    case OpaqueExpr: return {"", 1, true};
    case OpaqueNode: return {"", 0, true};
  }
  return {};
}

Kind load_kind(MemoryClass memory) {
  if (memory == MemoryClass::Global) return Kind::LoadGlobal;
  const bool constant = memory == MemoryClass::Constant || memory == MemoryClass::Uniform;
  return constant ? Kind::LoadConstant : Kind::LoadShared;
}

Kind store_kind(MemoryClass memory) {
  return load_kind(memory) == Kind::LoadShared ? Kind::StoreShared : Kind::StoreGlobal;
}

std::optional<uint32_t> written_slot(const Op& op) {
  if (op.kind == Kind::AsyncLoad || op.kind == Kind::AsyncStore) return op.operands[1];
  const bool tile = op.kind == Kind::MatrixMma && op.mma.shape == MmaShape::M16N16K16;
  if (is_store(op.kind) || op.kind == Kind::Atomic || tile) return op.operands[0];
  return std::nullopt;
}

Type result_type(BinOp op, Type operands) {
  using enum BinOp;
  const bool integer = operands == Type::I32 || operands == Type::U32;
  const bool number = integer || operands == Type::F32;
  switch (op) {
    case Add:
    case Sub:
    case Mul:
    case Div:
    case Min:
    case Max: return only_if(number, operands);
    case Eq:
    case Ne: return only_if(number || operands == Type::Bool, Type::Bool);
    case Lt:
    case Gt:
    case Le:
    case Ge: return only_if(number, Type::Bool);
    case And:
    case Or: return only_if(integer || operands == Type::Bool, Type::Bool);
    case AbsDiff: return only_if(integer, Type::U32);
    case RotateLeft:
    case RotateRight:
    case MulHigh: return only_if(operands == Type::U32, operands);
    case WrappingDiv:
    case WrappingMod:
    case FloorDiv:
    case FloorMod: return only_if(operands == Type::I32, operands);
    case Maximum: return only_if(operands == Type::F32, operands);
    default: return only_if(integer, operands);
  }
}

Type result_type(UnOp op, Type operand) {
  using enum UnOp;
  const bool integer = operand == Type::I32 || operand == Type::U32;
  const bool real = operand == Type::F32;
  switch (op) {
    case Negate: return only_if(integer || real, operand);
    case LogicalNot: return only_if(integer || operand == Type::Bool, Type::Bool);
    case BitNot:
    case Popcount:
    case Clz:
    case Ctz:
    case ReverseBits: return only_if(integer, operand);
    case Unpack4Low:
    case Unpack4High:
    case Unpack8Low:
    case Unpack8High: return only_if(operand == Type::U32, operand);
    case IsNan:
    case IsInf:
    case IsFinite: return only_if(real, Type::Bool);
    case ToBits: return only_if(real, Type::I32);
    case FromBits: return only_if(integer, Type::F32);
    default: return only_if(real, operand);
  }
}

}  // namespace uir::kernel
