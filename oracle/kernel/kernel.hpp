#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// The kernel form: scalar SSA code in structured loops, over flat arrays. It is what a program is
/// lowered to, and what C and CUDA are printed from. docs/kernel-form.md has each kind's meaning,
/// and kernel/contract.hpp its operands.
namespace uir::kernel {

/// Names a result. No two ops of a kernel share one.
using Id = uint32_t;
inline constexpr Id kNoResult = UINT32_MAX;

enum class Type : uint8_t { Void, Bool, I8, I32, U32, F32 };

// clang-format off
enum class Kind : uint8_t {
  Literal, Copy,
  LocalInvocationId, GlobalInvocationId, WorkgroupId, SubgroupLocalId, SubgroupSize,
  LoopIndex, LoopCarrierInit, LoopCarrier, LoopCarrierEnd,
  LoadGlobal, LoadShared, LoadConstant, BufferLength, StoreGlobal, StoreShared,
  BinOpKind, UnOpKind, Fma, MatrixMma, Select, Cast, Atomic,
  SubgroupBallot, SubgroupShuffle, SubgroupBroadcast, SubgroupReduce,
  StructuredIfThen, StructuredIfThenElse, StructuredForLoop, StructuredBlock, Return,
  Barrier, Region, AsyncLoad, AsyncStore, AsyncWait, Trap, Resume, IndirectDispatch,
  Call, OpaqueExpr, OpaqueNode,
};

enum class BinOp : uint8_t {
  Add, Sub, Mul, Div, Mod, WrappingAdd, WrappingSub, BitAnd, BitOr, BitXor, Shl, Shr,
  Eq, Ne, Lt, Gt, Le, Ge, And, Or, AbsDiff, Min, Max,
  SaturatingAdd, SaturatingSub, SaturatingMul, RotateLeft, RotateRight, MulHigh,
  WrappingDiv, WrappingMod,  ///< The draft dialect's: Div and Mod, but INT_MIN by -1 wraps.
  FloorDiv, FloorMod,        ///< The official dialect's, which never fail.
  Maximum,                   ///< The language's f32 `max`: NaN wins, where in Max it loses.
};

enum class UnOp : uint8_t {
  Negate, BitNot, LogicalNot, Popcount, Clz, Ctz, ReverseBits,
  Abs, Sqrt, Floor, Ceil, Round, Trunc, Sign, IsNan, IsInf, IsFinite, InverseSqrt, Reciprocal,
  Cos, Sin, Tan, Acos, Asin, Atan, Cosh, Sinh, Tanh, Exp, Exp2, Log, Log2,
  Unpack4Low, Unpack4High, Unpack8Low, Unpack8High,
  ToBits, FromBits,  ///< f32 to i32, with every NaN as 0x7fc00000, and back.
};

enum class AtomicOp : uint8_t {
  Add, Or, And, Xor, Min, Max, Exchange, CompareExchange, CompareExchangeWeak, FetchNand, LruUpdate,
};
// clang-format on

enum class Ordering : uint8_t { Relaxed, Acquire, Release, AcqRel, SeqCst, GridSync };
enum class ReduceOp : uint8_t { Add, Mul, Min, Max, And, Or, Xor };

/// How a loop's iterations may be spread over hardware. Running them in order is always right.
enum class Axis : uint8_t { Loop, Thread, Global, Local, Warp, Device };

/// M16N8K16 works on fragments spread over a subgroup. M16N16K16 is the language's `mma`, on tiles
/// in memory.
enum class MmaShape : uint8_t { M16N8K16, M16N16K16 };
enum class MmaLayout : uint8_t { RowMajor, ColMajor };
enum class MmaElement : uint8_t { F16, BF16, TF32, F32, I8, I32 };

/// The defaults describe the language's `mma`.
struct Mma {
  MmaShape shape = MmaShape::M16N16K16;
  MmaLayout a_layout = MmaLayout::RowMajor;
  MmaLayout b_layout = MmaLayout::RowMajor;
  MmaElement a_type = MmaElement::I8;
  MmaElement b_type = MmaElement::I8;
  MmaElement accum_type = MmaElement::I32;

  bool operator==(const Mma&) const = default;
};

inline constexpr uint32_t kSubgroupSize = 32;

struct Extension {
  uint32_t id = 0;
  std::vector<uint8_t> payload;
};

/// Each field after `name` belongs to the kinds that its comment or type names.
struct Op {
  Kind kind = Kind::Return;
  /// Results, slots, indices into the body's literals or children, or plain numbers, by contract.
  std::vector<uint32_t> operands;
  Id result = kNoResult;
  /// The loop variable, carrier, tag, generator, callee or extension kind.
  std::string name;
  /// What the program called the result. It has no meaning.
  std::string label;
  BinOp bin_op = BinOp::Add;
  UnOp un_op = UnOp::Negate;
  Type target = Type::Void;  ///< Cast.
  /// Add, Sub, Mul and Cast: a promise that the result neither wraps nor saturates, so that plain
  /// C operators will do. Breaking it is an error.
  bool in_range = false;
  AtomicOp atomic_op = AtomicOp::Add;
  Ordering ordering = Ordering::SeqCst;  ///< Atomic and Barrier.
  ReduceOp reduce_op = ReduceOp::Add;
  Axis axis = Axis::Loop;  ///< StructuredForLoop.
  Mma mma;
  uint64_t count_offset = 0;  ///< IndirectDispatch.
  std::shared_ptr<const Extension> extension;
};

/// Every value is held in 32 bits: a bool as 0 or 1, an i8 sign-extended.
struct Literal {
  Type type = Type::I32;
  uint32_t bits = 0;
};

struct Body {
  std::vector<Op> ops;
  std::vector<Body> child_bodies;
  std::vector<Literal> literals;
};

/// Shared memory belongs to a workgroup and Scratch to an invocation. Both are reached by
/// LoadShared and StoreShared, and have slots from kFirstInternalSlot up.
enum class MemoryClass : uint8_t { Global, Shared, Constant, Uniform, Scratch };
enum class Visibility : uint8_t { ReadOnly, WriteOnly, ReadWrite };

inline constexpr uint32_t kFirstInternalSlot = 1U << 24;

struct Binding {
  uint32_t slot = 0;
  std::string name;
  Type element_type = Type::U32;
  std::optional<uint32_t> element_count;  ///< None: sized at run time.
  MemoryClass memory_class = MemoryClass::Global;
  Visibility visibility = Visibility::ReadWrite;
  std::vector<uint32_t> data;  ///< The initial contents, if given.
  bool embedded = false;       ///< Constant: `data` is part of the code, and no parameter.
  bool zeroed = true;          ///< Shared and Scratch: if not, reading before writing is an error.
  std::string private_to;      ///< Shared and Scratch: each iteration of this loop has its own.
  /// By loop variable, a size: iteration i touches only that many elements, from i times it.
  std::map<std::string, uint32_t, std::less<>> slices;

  bool is_internal() const {
    return memory_class == MemoryClass::Shared || memory_class == MemoryClass::Scratch;
  }
  bool is_parameter() const { return !is_internal() && !embedded; }
};

struct Parameter {
  Id id = 0;
  Type type = Type::F32;
};

/// What a Call names: straight-line arithmetic, which may call the functions before it.
struct Function {
  std::string name;
  std::vector<Parameter> parameters;
  Body body;
  Id result = 0;
};

struct Kernel {
  std::string id;
  std::vector<Binding> bindings;  ///< The parameters are in the order of the C signature.
  std::array<uint32_t, 3> workgroup_size{1, 1, 1};
  std::vector<Function> functions;
  Body body;
};

/// Calls `visit(op, body)` for each op of a body, then for those of its children.
template <class BodyOrConst, class Visit>
void for_each_op(BodyOrConst& body, Visit&& visit) {
  for (auto& op : body.ops) visit(op, body);
  for (auto& child : body.child_bodies) for_each_op(child, visit);
}

}  // namespace uir::kernel
