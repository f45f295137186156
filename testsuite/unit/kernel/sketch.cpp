#include "sketch.hpp"

namespace uir::kernel {

Kernel subgroup_sums(std::vector<uint32_t> values) {
  Sketch k({64, 1, 1});
  const uint32_t x = k.input("x", Type::I32, std::move(values));
  const uint32_t sums = k.array("sums", Type::I32, 4);
  const Id id = k.global_id();
  const Id total = k.add(
      {.kind = Kind::SubgroupReduce, .operands = {k.load(x, id)}, .reduce_op = ReduceOp::Add});
  k.when(k.binary(BinOp::Eq, k.add(Kind::SubgroupLocalId), k.u32(0)),
         [&] { k.store(sums, k.binary(BinOp::Div, id, k.add(Kind::SubgroupSize)), total); });
  return k.finish();
}

Kernel histogram(std::vector<uint32_t> values, bool atomic) {
  Sketch k({16, 1, 1});
  const uint32_t x = k.input("x", Type::U32, std::move(values));
  const uint32_t bins = k.array("bins", Type::U32, 8);
  const Id id = k.global_id();
  k.when(k.binary(BinOp::Ge, id, k.add(Kind::BufferLength, {x})), [&] { k.add(Kind::Return); });
  const Id bin = k.binary(BinOp::Mod, k.load(x, id), k.u32(8));
  if (atomic) {
    k.add({.kind = Kind::Atomic, .operands = {bins, bin, k.u32(1)}, .ordering = Ordering::Relaxed});
  } else {
    k.store(bins, bin, k.binary(BinOp::Add, k.load(bins, bin), k.u32(1)));
  }
  return k.finish();
}

Kernel tiled_matmul(std::vector<uint32_t> a, std::vector<uint32_t> b, MatmulBarriers barriers) {
  Sketch k({4, 4, 1});
  const uint32_t left = k.input("A", Type::F32, std::move(a));
  const uint32_t right = k.input("B", Type::F32, std::move(b));
  const uint32_t product = k.array("C", Type::F32, 64);
  const uint32_t left_tile = k.array("At", Type::F32, 16, MemoryClass::Shared);
  const uint32_t right_tile = k.array("Bt", Type::F32, 16, MemoryClass::Shared);
  const Id x = k.local_id(0);
  const Id y = k.local_id(1);
  const Id column = k.global_id(0);
  const Id row = k.global_id(1);
  k.add(Kind::LoopCarrierInit, {k.f32(0)}, "sum");
  k.loop("tile", k.u32(2), [&](Id tile) {
    k.store(left_tile, k.scaled(y, 4, x), k.load(left, k.scaled(row, 8, k.scaled(tile, 4, x))));
    k.store(right_tile, k.scaled(y, 4, x),
            k.load(right, k.scaled(k.scaled(tile, 4, y), 8, column)));
    if (barriers.after_fill) k.barrier();
    k.loop("i", k.u32(4), [&](Id i) {
      const Id next = k.add(
          Kind::Fma, {k.load(left_tile, k.scaled(y, 4, i)), k.load(right_tile, k.scaled(i, 4, x)),
                      k.add(Kind::LoopCarrier, {}, "sum")});
      k.add(Kind::LoopCarrierEnd, {next}, "sum");
    });
    if (barriers.after_use) k.barrier();
  });
  k.store(product, k.scaled(row, 8, column), k.add(Kind::LoopCarrier, {}, "sum"));
  return k.finish();
}

}  // namespace uir::kernel
