#pragma once

#include <bit>
#include <functional>
#include <string>
#include <vector>

#include "kernel/contract.hpp"
#include "kernel/kernel.hpp"

namespace uir::kernel {

/// Writes a kernel op by op, exactly as told, whether or not it is valid.
class Sketch {
 public:
  explicit Sketch(std::array<uint32_t, 3> workgroup_size = {1, 1, 1}) : bodies_(1) {
    kernel_.id = "sketch";
    kernel_.workgroup_size = workgroup_size;
  }

  uint32_t array(std::string name, Type type, uint32_t count,
                 MemoryClass memory = MemoryClass::Global) {
    Binding& made = kernel_.bindings.emplace_back(Binding{0, std::move(name), type, count, memory});
    made.slot = (made.is_internal() ? kFirstInternalSlot : 0) + kernel_.bindings.size() - 1;
    return made.slot;
  }
  uint32_t input(std::string name, Type type, std::vector<uint32_t> data) {
    const uint32_t slot = array(std::move(name), type, data.size());
    kernel_.bindings.back().data = std::move(data);
    return slot;
  }
  Binding& last_array() { return kernel_.bindings.back(); }

  Id add(Op op) {
    if (const uint32_t results = contract(op).results)
      op.result = std::exchange(next_, next_ + results);
    return bodies_.back().ops.emplace_back(std::move(op)).result;
  }
  Id add(Kind kind, std::vector<uint32_t> operands = {}, std::string name = "") {
    return add({kind, std::move(operands), kNoResult, std::move(name)});
  }

  Id literal(Type type, uint32_t bits) {
    bodies_.back().literals.push_back({type, bits});
    return add(Kind::Literal, {static_cast<uint32_t>(bodies_.back().literals.size() - 1)});
  }
  Id u32(uint32_t value) { return literal(Type::U32, value); }
  Id i32(int32_t value) { return literal(Type::I32, value); }
  Id f32(float value) { return literal(Type::F32, std::bit_cast<uint32_t>(value)); }

  Id binary(BinOp op, Id a, Id b) {
    return add({.kind = Kind::BinOpKind, .operands = {a, b}, .bin_op = op});
  }
  Id unary(UnOp op, Id a) { return add({.kind = Kind::UnOpKind, .operands = {a}, .un_op = op}); }
  Id cast(Id a, Type target) {
    return add({.kind = Kind::Cast, .operands = {a}, .target = target});
  }
  /// a * factor + b
  Id scaled(Id a, uint32_t factor, Id b) {
    return binary(BinOp::Add, binary(BinOp::Mul, a, u32(factor)), b);
  }
  Id local_id(uint32_t axis = 0) { return add(Kind::LocalInvocationId, {axis}); }
  Id global_id(uint32_t axis = 0) { return add(Kind::GlobalInvocationId, {axis}); }

  Id load(uint32_t slot, Id index) {
    return add(slot < kFirstInternalSlot ? Kind::LoadGlobal : Kind::LoadShared, {slot, index});
  }
  void store(uint32_t slot, Id index, Id value) {
    add(slot < kFirstInternalSlot ? Kind::StoreGlobal : Kind::StoreShared, {slot, index, value});
  }
  void barrier(Ordering ordering = Ordering::SeqCst) {
    add({.kind = Kind::Barrier, .ordering = ordering});
  }

  /// Gives the index of a new child body.
  uint32_t child(const std::function<void()>& contents) {
    bodies_.emplace_back();
    contents();
    Body body = std::move(bodies_.back());
    bodies_.pop_back();
    bodies_.back().child_bodies.push_back(std::move(body));
    return bodies_.back().child_bodies.size() - 1;
  }
  void when(Id condition, const std::function<void()>& contents) {
    add(Kind::StructuredIfThen, {condition, child(contents)});
  }
  void loop(const std::string& variable, Id count, const std::function<void(Id)>& contents) {
    add(Kind::StructuredForLoop,
        {u32(0), count, child([&] { contents(add(Kind::LoopIndex, {}, variable)); })}, variable);
  }

  Kernel finish() const {
    Kernel kernel = kernel_;
    kernel.body = bodies_.front();
    return kernel;
  }

 private:
  Kernel kernel_;
  std::vector<Body> bodies_;
  Id next_ = 0;
};

/// sums[w] = the sum of subgroup w's values, for 128 values in workgroups of 64.
Kernel subgroup_sums(std::vector<uint32_t> values);

/// Counts each value modulo 8, in workgroups of 16: with atomics, or with a load and a store.
Kernel histogram(std::vector<uint32_t> values, bool atomic);

/// An 8 x 8 product in 4 x 4 tiles of shared memory, for a grid of 2 x 2.
struct MatmulBarriers {
  bool after_fill = true;
  bool after_use = true;
};
Kernel tiled_matmul(std::vector<uint32_t> a, std::vector<uint32_t> b, MatmulBarriers barriers = {});

}  // namespace uir::kernel
