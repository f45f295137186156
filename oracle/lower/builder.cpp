#include "lower/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "ir/id_table.hpp"
#include "kernel/arithmetic.hpp"
#include "kernel/contract.hpp"

namespace uir::lowering {
namespace {

using kernel::Kind;

bool is_division(BinOp op) {
  using enum BinOp;
  return op == Div || op == Mod || op == WrappingDiv || op == WrappingMod;
}

/// C's own `/` and `%` in place of a dialect's, where the operands make them the same.
BinOp plainest(BinOp op, Bounds a, Bounds b) {
  using enum BinOp;
  const bool never_wraps = !b.contains(-1) || !a.contains(INT32_MIN);
  const bool natural = a.lo >= 0 && b.lo > 0;
  if ((op == WrappingDiv && never_wraps) || (op == FloorDiv && natural)) return Div;
  if ((op == WrappingMod && never_wraps) || (op == FloorMod && natural)) return Mod;
  return op;
}

}  // namespace

size_t Builder::KeyHash::operator()(const Key& key) const {
  uint32_t hash = 0;
  for (const uint32_t word : key) hash = IdTable::mix(hash, word);
  return hash;
}

Id Builder::append(kernel::Op op, Type type, uint32_t depth, Bounds bounds) {
  std::vector<kernel::Op>& ops = scopes_[depth].body.ops;
  op.result = values_.size();
  values_.push_back({type, depth, static_cast<uint32_t>(ops.size()), bounds});
  return ops.emplace_back(std::move(op)).result;
}

Id Builder::share(kernel::Op op, uint32_t variant, Type type, uint32_t floor, Bounds bounds) {
  Key key{static_cast<uint32_t>(op.kind), variant};
  std::ranges::copy(op.operands, key.begin() + 2);
  const auto [entry, is_new] = made_.try_emplace(key);
  if (!is_new) return entry->second;
  uint32_t at = std::max(floor, scopes_.back().floor);
  for_each_operand(op, kernel::kValue, [&](Id operand) { at = std::max(at, depth(operand)); });
  if (at > 0) scopes_[at].made.push_back(key);
  return entry->second = append(std::move(op), type, at, bounds);
}

void Builder::label(Id id, std::string_view name) {
  const Value& value = values_[id];
  if (value.constant || value.position == kNoOp) return;
  std::string& label = scopes_[value.depth].body.ops[value.position].label;
  if (label.empty()) label = name;
}

Id Builder::parameter(Type type) {
  values_.push_back({type});
  return values_.size() - 1;
}

Id Builder::literal(Type type, uint32_t bits) {
  const auto [entry, is_new] =
      made_.try_emplace({static_cast<uint32_t>(Kind::Literal), static_cast<uint32_t>(type), bits});
  if (!is_new) return entry->second;
  std::vector<kernel::Literal>& pool = scopes_.front().body.literals;
  const auto value = static_cast<int32_t>(bits);
  entry->second =
      append({Kind::Literal, {static_cast<uint32_t>(pool.size())}}, type, 0, {value, value});
  pool.push_back({type, bits});
  values_.back().constant = bits;
  return entry->second;
}

std::optional<Id> Builder::simplified(BinOp op, Id a, Id b) {
  const Type operands = type(a);
  if (constant(a) && constant(b)) {
    const auto bits = kernel::apply(op, operands, *constant(a), *constant(b));
    return bits ? std::optional(literal(result_type(op, operands), *bits)) : std::nullopt;
  }
  if (op == BinOp::Mul) {
    const uint32_t one = operands == Type::F32 ? std::bit_cast<uint32_t>(1.0F) : 1;
    if (constant(a) == one) return b;
    if (constant(b) == one) return a;
  }
  if (operands != Type::I32) return std::nullopt;
  if (op == BinOp::Add && constant(a) == 0U) return b;
  if (op == BinOp::Add && constant(b) == 0U) return a;
  if (op == BinOp::Mul && (constant(a) == 0U || constant(b) == 0U)) return integer(0);
  return std::nullopt;
}

Id Builder::binary(BinOp op, Id a, Id b) {
  if (const auto simpler = simplified(op, a, b)) return *simpler;
  kernel::Op made{Kind::BinOpKind, {a, b}};
  made.bin_op = plainest(op, bounds(a), bounds(b));
  Bounds range;
  uint32_t floor = 0;
  if (type(a) == Type::I32) {
    const Bounds exact = bounds_of(made.bin_op, bounds(a), bounds(b));
    if (exact.fits_i32()) range = exact;
    made.in_range = exact.fits_i32() && (op == BinOp::Add || op == BinOp::Sub || op == BinOp::Mul);
    if (is_division(made.bin_op) && bounds(b).contains(0)) floor = scopes_.back().failure_floor;
  }
  const auto variant = static_cast<uint32_t>(made.bin_op);
  return share(std::move(made), variant, result_type(op, type(a)), floor, range);
}

Id Builder::unary(kernel::UnOp op, Id a) {
  const Type result = result_type(op, type(a));
  if (const auto bits = constant(a)) return literal(result, kernel::apply(op, type(a), *bits));
  return share({.kind = Kind::UnOpKind, .operands = {a}, .un_op = op}, static_cast<uint32_t>(op),
               result, 0);
}

Id Builder::cast(Id a, Type target, bool fits) {
  if (type(a) == target) return a;
  if (const auto bits = constant(a))
    return literal(target, *kernel::convert(type(a), target, *bits));
  Bounds range;
  if (type(a) == Type::Bool) range = {0, 1};
  if (type(a) == Type::I8) range = {INT8_MIN, INT8_MAX};
  return share({.kind = Kind::Cast, .operands = {a}, .target = target, .in_range = fits},
               2 * static_cast<uint32_t>(target) + fits, target,
               fits ? scopes_.back().failure_floor : 0, range);
}

Id Builder::select(Id condition, Id a, Id b) {
  if (const auto bits = constant(condition)) return *bits ? a : b;
  if (a == b) return a;
  const Bounds hull{std::min(bounds(a).lo, bounds(b).lo), std::max(bounds(a).hi, bounds(b).hi)};
  return share({Kind::Select, {condition, a, b}}, 0, type(a), 0, hull);
}

Id Builder::call(std::string_view name, uint32_t function, Id argument) {
  return share({.kind = Kind::Call, .operands = {argument}, .name = std::string(name)}, function,
               Type::F32, 0);
}

void Builder::fence() {
  ++fences_;
  fence_depth_ = current_depth();
}

Id Builder::load(const kernel::Binding& binding, Id index) {
  return share({load_kind(binding.memory_class), {binding.slot, index}}, fences_,
               binding.element_type, fence_depth_);
}

Id Builder::reload(const kernel::Binding& binding, Id index) {
  return append({load_kind(binding.memory_class), {binding.slot, index}}, binding.element_type,
                current_depth());
}

void Builder::store(const kernel::Binding& binding, Id index, Id value) {
  effect({store_kind(binding.memory_class), {binding.slot, index, value}});
}

void Builder::effect(kernel::Op op) { scopes_.back().body.ops.push_back(std::move(op)); }

Id Builder::open_loop(std::string variable, kernel::Axis axis, Id count) {
  const uint32_t inside = current_depth() + 1;
  const bool outlined = axis == kernel::Axis::Thread || axis == kernel::Axis::Global;
  Scope scope;
  scope.loop = {.kind = Kind::StructuredForLoop,
                .operands = {integer(0), count},
                .name = variable,
                .axis = axis};
  scope.floor = outlined ? inside : scopes_.back().floor;
  scope.failure_floor = bounds(count).lo <= 0 ? inside : scopes_.back().failure_floor;
  scopes_.push_back(std::move(scope));
  return append({.kind = Kind::LoopIndex, .name = std::move(variable)}, Type::I32, inside,
                {0, std::max<int64_t>(bounds(count).hi - 1, 0)});
}

void Builder::close_loop() {
  Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  for (const Key& key : scope.made) made_.erase(key);
  std::vector<kernel::Body>& children = scopes_.back().body.child_bodies;
  scope.loop.operands.push_back(children.size());
  children.push_back(std::move(scope.body));
  effect(std::move(scope.loop));
}

std::string Builder::fresh_name(std::string_view stem) {
  return fmt::format("{}.{}", stem, names_++);
}

Id Builder::read_carrier(const std::string& name, Type type) {
  return append({.kind = Kind::LoopCarrier, .name = name}, type, current_depth());
}

}  // namespace uir::lowering
