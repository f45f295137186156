#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernel/kernel.hpp"
#include "lower/bounds.hpp"

namespace uir::lowering {

using kernel::BinOp;
using kernel::Id;
using kernel::Type;

/// Builds one body of kernel code, front to back. Arithmetic is folded where that is exact, made
/// once however often it is asked for, and put in the outermost loop that has its operands.
class Builder {
 public:
  Builder() : scopes_(1) {}

  Type type(Id id) const { return values_[id].type; }
  Bounds bounds(Id id) const { return values_[id].bounds; }
  /// The number of loops around the value.
  uint32_t depth(Id id) const { return values_[id].depth; }
  std::optional<uint32_t> constant(Id id) const { return values_[id].constant; }

  /// Names a result, unless it has a name.
  void label(Id id, std::string_view name);

  Id parameter(Type type);
  Id literal(Type type, uint32_t bits);
  Id integer(int64_t value) { return literal(Type::I32, static_cast<uint32_t>(value)); }
  Id binary(BinOp op, Id a, Id b);
  Id unary(kernel::UnOp op, Id a);
  /// `fits` promises that an f32 does not saturate.
  Id cast(Id a, Type target, bool fits = false);
  Id select(Id condition, Id a, Id b);
  /// Of the kernel's function with this index, which takes and gives an f32.
  Id call(std::string_view name, uint32_t function, Id argument);

  /// Until the next fence, the caller writes no element that it has loaded and loads again, so
  /// loads may be shared, and hoisted out of the loops that are opened from here on.
  void fence();
  Id load(const kernel::Binding& binding, Id index);
  /// A load that stays exactly here.
  Id reload(const kernel::Binding& binding, Id index);
  void store(const kernel::Binding& binding, Id index, Id value);

  /// Appends an op that has no result.
  void effect(kernel::Op op);

  /// Gives the counter, which runs from 0 to below `count`.
  Id open_loop(std::string variable, kernel::Axis axis, Id count);
  void close_loop();

  /// A loop variable or carrier name that starts with `stem` and is no name of the program.
  std::string fresh_name(std::string_view stem);
  Id read_carrier(const std::string& name, Type type);

  kernel::Body finish() && { return std::move(scopes_.front().body); }

 private:
  struct Value {
    Type type = Type::Void;
    uint32_t depth = 0;
    uint32_t position = kNoOp;  ///< Among the ops of the open body at that depth.
    Bounds bounds;
    std::optional<uint32_t> constant;
  };
  static constexpr uint32_t kNoOp = UINT32_MAX;

  /// The kind, what else tells two ops of that kind apart, and the operands.
  using Key = std::array<uint32_t, 5>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  struct Scope {
    kernel::Op loop;
    kernel::Body body;
    std::vector<Key> made;
    uint32_t floor = 0;          ///< Nothing leaves a loop that becomes a function of its own.
    uint32_t failure_floor = 0;  ///< What can fail leaves no loop that may not run.
  };

  uint32_t current_depth() const { return scopes_.size() - 1; }
  Id append(kernel::Op op, Type type, uint32_t depth, Bounds bounds = {});
  Id share(kernel::Op op, uint32_t variant, Type type, uint32_t floor, Bounds bounds = {});
  std::optional<Id> simplified(BinOp op, Id a, Id b);

  std::vector<Value> values_;
  std::vector<Scope> scopes_;
  std::unordered_map<Key, Id, KeyHash> made_;
  uint32_t fences_ = 0;
  uint32_t fence_depth_ = 0;
  uint32_t names_ = 0;
};

}  // namespace uir::lowering
