#include "kernel/names.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace uir::kernel {

// Defines spellings<Enum>(), and holds its length against the enum's last member.
#define UIR_SPELLINGS(Enum, last, ...)                                       \
  template <>                                                                \
  std::span<const std::string_view> spellings<Enum>() {                      \
    static constexpr std::string_view kNames[] = {__VA_ARGS__};              \
    static_assert(std::size(kNames) == static_cast<size_t>(Enum::last) + 1); \
    return kNames;                                                           \
  }

UIR_SPELLINGS(Type, F32, "Void", "Bool", "I8", "I32", "U32", "F32")
UIR_SPELLINGS(Kind, OpaqueNode, "Literal", "Copy", "LocalInvocationId", "GlobalInvocationId",
              "WorkgroupId", "SubgroupLocalId", "SubgroupSize", "LoopIndex", "LoopCarrierInit",
              "LoopCarrier", "LoopCarrierEnd", "LoadGlobal", "LoadShared", "LoadConstant",
              "BufferLength", "StoreGlobal", "StoreShared", "BinOpKind", "UnOpKind", "Fma",
              "MatrixMma", "Select", "Cast", "Atomic", "SubgroupBallot", "SubgroupShuffle",
              "SubgroupBroadcast", "SubgroupReduce", "StructuredIfThen", "StructuredIfThenElse",
              "StructuredForLoop", "StructuredBlock", "Return", "Barrier", "Region", "AsyncLoad",
              "AsyncStore", "AsyncWait", "Trap", "Resume", "IndirectDispatch", "Call", "OpaqueExpr",
              "OpaqueNode")
UIR_SPELLINGS(BinOp, Maximum, "Add", "Sub", "Mul", "Div", "Mod", "WrappingAdd", "WrappingSub",
              "BitAnd", "BitOr", "BitXor", "Shl", "Shr", "Eq", "Ne", "Lt", "Gt", "Le", "Ge", "And",
              "Or", "AbsDiff", "Min", "Max", "SaturatingAdd", "SaturatingSub", "SaturatingMul",
              "RotateLeft", "RotateRight", "MulHigh", "WrappingDiv", "WrappingMod", "FloorDiv",
              "FloorMod", "Maximum")
UIR_SPELLINGS(UnOp, FromBits, "Negate", "BitNot", "LogicalNot", "Popcount", "Clz", "Ctz",
              "ReverseBits", "Abs", "Sqrt", "Floor", "Ceil", "Round", "Trunc", "Sign", "IsNan",
              "IsInf", "IsFinite", "InverseSqrt", "Reciprocal", "Cos", "Sin", "Tan", "Acos", "Asin",
              "Atan", "Cosh", "Sinh", "Tanh", "Exp", "Exp2", "Log", "Log2", "Unpack4Low",
              "Unpack4High", "Unpack8Low", "Unpack8High", "ToBits", "FromBits")
UIR_SPELLINGS(AtomicOp, LruUpdate, "Add", "Or", "And", "Xor", "Min", "Max", "Exchange",
              "CompareExchange", "CompareExchangeWeak", "FetchNand", "LruUpdate")
UIR_SPELLINGS(Ordering, GridSync, "Relaxed", "Acquire", "Release", "AcqRel", "SeqCst", "GridSync")
UIR_SPELLINGS(ReduceOp, Xor, "Add", "Mul", "Min", "Max", "And", "Or", "Xor")
UIR_SPELLINGS(Axis, Device, "Loop", "Thread", "Global", "Local", "Warp", "Device")
UIR_SPELLINGS(MmaShape, M16N16K16, "M16N8K16", "M16N16K16")
UIR_SPELLINGS(MmaLayout, ColMajor, "RowMajor", "ColMajor")
UIR_SPELLINGS(MmaElement, I32, "F16", "BF16", "TF32", "F32", "I8", "I32")
UIR_SPELLINGS(MemoryClass, Scratch, "Global", "Shared", "Constant", "Uniform", "Scratch")
UIR_SPELLINGS(Visibility, ReadWrite, "ReadOnly", "WriteOnly", "ReadWrite")

#undef UIR_SPELLINGS

std::string_view title_of(const Op& op) {
  if (op.kind == Kind::BinOpKind) return name_of(op.bin_op);
  return op.kind == Kind::UnOpKind ? name_of(op.un_op) : name_of(op.kind);
}

std::string to_text(Literal literal) {
  if (literal.type == Type::Bool) return literal.bits ? "true" : "false";
  if (literal.type == Type::U32) return fmt::to_string(literal.bits);
  if (literal.type != Type::F32) return fmt::to_string(static_cast<int32_t>(literal.bits));
  const auto value = std::bit_cast<float>(literal.bits);
  if (std::isnan(value)) return "nan";
  const std::string text = fmt::to_string(value);
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

}  // namespace uir::kernel
