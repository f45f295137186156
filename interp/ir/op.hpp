#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace uir {

enum class Op : uint8_t {
#define UIR_OP(enumerator, spelling, kind) enumerator,
#include "ir/ops.def"
};

enum class OpKind : uint8_t { Value, Elementwise, Version, View, Effect, Assert };

struct OpInfo {
  std::string_view spelling;
  OpKind kind;
};

inline constexpr std::array kOps{
#define UIR_OP(enumerator, spelling, kind) OpInfo{spelling, OpKind::kind},
#include "ir/ops.def"
};

constexpr std::string_view name_of(Op op) { return kOps[static_cast<size_t>(op)].spelling; }
constexpr OpKind kind_of(Op op) { return kOps[static_cast<size_t>(op)].kind; }

constexpr bool is_elementwise(Op op) { return kind_of(op) == OpKind::Elementwise; }
constexpr bool is_value(Op op) { return kind_of(op) == OpKind::Value || is_elementwise(op); }
constexpr bool is_version(Op op) { return kind_of(op) == OpKind::Version; }
constexpr bool is_memory(Op op) { return is_version(op) || op == Op::View; }
constexpr bool is_effect(Op op) { return kind_of(op) == OpKind::Effect; }
constexpr bool is_write(Op op) { return op == Op::Store || op == Op::Mma; }
constexpr bool is_movement(Op op) { return op >= Op::Reshape && op <= Op::Expand; }

/// The side of the square tiles that `mma` multiplies.
inline constexpr int kTile = 16;

}  // namespace uir
