#include "kernel/run.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "kernel/json.hpp"
#include "sketch.hpp"

namespace uir::kernel {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<uint32_t>;

/// Goes through the JSON, as a user's kernel does.
RunResult run_saved(const Kernel& kernel, const RunOptions& options = {}) {
  const Reading reading = read_json(to_json(kernel));
  for (const Problem& problem : reading.problems) ADD_FAILURE() << to_text(problem);
  return run(reading.kernel, options);
}

std::set<std::string> faults(const RunResult& result) {
  std::set<std::string> codes;
  for (const Problem& problem : result.problems) codes.insert(problem.code);
  return codes;
}

Words counting(size_t count) {
  Words values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

uint32_t real_bits(int value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

TEST(KernelRun, SubgroupReduction) {
  const RunResult result = run_saved(subgroup_sums(counting(128)), {{2, 1, 1}});
  EXPECT_THAT(faults(result), IsEmpty());
  EXPECT_THAT(result.buffers.at(1), ElementsAre(496, 1520, 2544, 3568));
}

TEST(KernelRun, AtomicHistogram) {
  const RunResult result = run_saved(histogram(counting(43), true), {{3, 1, 1}});
  EXPECT_THAT(faults(result), IsEmpty());
  EXPECT_THAT(result.buffers.at(1), ElementsAre(6, 6, 6, 5, 5, 5, 5, 5));
  EXPECT_THAT(faults(run_saved(histogram(counting(43), false), {{3, 1, 1}})),
              ElementsAre("data-race"));
}

TEST(KernelRun, TiledMatmulNeedsBothBarriers) {
  Words a;
  Words b;
  Words product;
  for (int k = 0; k < 64; ++k) {
    a.push_back(real_bits(k - 20));
    b.push_back(real_bits(k % 7));
    int sum = 0;
    for (int i = 0; i < 8; ++i) sum += (k / 8 * 8 + i - 20) * ((i * 8 + k % 8) % 7);
    product.push_back(real_bits(sum));
  }
  const RunOptions grid{{2, 2, 1}};
  const RunResult result = run_saved(tiled_matmul(a, b), grid);
  EXPECT_THAT(faults(result), IsEmpty());
  EXPECT_EQ(result.buffers.at(2), product);
  EXPECT_THAT(faults(run_saved(tiled_matmul(a, b, {false, true}), grid)), ElementsAre("data-race"));
  EXPECT_THAT(faults(run_saved(tiled_matmul(a, b, {true, false}), grid)), ElementsAre("data-race"));
}

TEST(KernelRun, OnlyAGridBarrierOrdersWorkgroups) {
  const auto swap_with_neighbour = [](Ordering ordering) {
    Sketch k;
    const uint32_t x = k.input("x", Type::U32, {5, 9});
    const Id id = k.add(Kind::WorkgroupId, {0});
    const Id other = k.load(x, k.binary(BinOp::BitXor, id, k.u32(1)));
    k.barrier(ordering);
    k.store(x, id, other);
    return run_saved(k.finish(), {{2, 1, 1}});
  };
  const RunResult synced = swap_with_neighbour(Ordering::GridSync);
  EXPECT_THAT(faults(synced), IsEmpty());
  EXPECT_THAT(synced.buffers.at(0), ElementsAre(9, 5));
  EXPECT_THAT(faults(swap_with_neighbour(Ordering::SeqCst)), ElementsAre("data-race"));
}

TEST(KernelRun, APlainReadRacesWithAnAtomic) {
  Sketch k({2, 1, 1});
  const uint32_t x = k.array("x", Type::U32, 1);
  k.add(Kind::Atomic, {x, k.u32(0), k.u32(1)});
  k.load(x, k.u32(0));
  EXPECT_THAT(faults(run_saved(k.finish())), ElementsAre("data-race"));
}

TEST(KernelRun, EachAtomicGivesTheOldValue) {
  using enum AtomicOp;
  const std::map<AtomicOp, uint32_t> after{{Add, 22},
                                           {Or, 14},
                                           {And, 8},
                                           {Xor, 6},
                                           {Min, 10},
                                           {Max, 12},
                                           {Exchange, 10},
                                           {CompareExchange, 10},
                                           {CompareExchangeWeak, 10},
                                           {FetchNand, ~8U},
                                           {LruUpdate, 12}};
  for (const auto& [op, expected] : after) {
    Sketch k;
    const uint32_t x = k.input("x", Type::U32, {12, 0});
    Op atomic{.kind = Kind::Atomic, .operands = {x, k.u32(0), k.u32(10)}, .atomic_op = op};
    if (contract(atomic).roles.size() == 4)
      atomic.operands.insert(atomic.operands.begin() + 2, k.u32(12));
    const Id old = k.add(atomic);
    k.store(x, k.u32(1), old);
    EXPECT_THAT(run_saved(k.finish()).buffers.at(x), ElementsAre(expected, 12));
  }
}

TEST(KernelRun, DivergentBarriers) {
  Sketch skipped({4, 1, 1});
  skipped.when(skipped.binary(BinOp::Lt, skipped.local_id(), skipped.u32(2)),
               [&] { skipped.barrier(); });
  EXPECT_THAT(faults(run_saved(skipped.finish())), ElementsAre("divergent-barrier"));

  Sketch staggered({2, 1, 1});
  staggered.loop("i", staggered.u32(2), [&](Id i) {
    staggered.when(staggered.binary(BinOp::Eq, i, staggered.local_id()),
                   [&] { staggered.barrier(); });
  });
  EXPECT_THAT(run_saved(staggered.finish()).problems.at(0).message,
              HasSubstr("different iterations"));

  Sketch uniform({4, 1, 1});
  uniform.when(uniform.cast(uniform.add(Kind::WorkgroupId, {0}), Type::Bool),
               [&] { uniform.barrier(); });
  EXPECT_THAT(faults(run_saved(uniform.finish(), {{2, 1, 1}})), IsEmpty());
}

TEST(KernelRun, NamesAnAccessOutOfRange) {
  Sketch k({8, 1, 1});
  const uint32_t o = k.array("o", Type::U32, 7);
  k.store(o, k.local_id(), k.u32(1));
  EXPECT_EQ(to_text(run_saved(k.finish()).problems.at(0)),
            "body.ops[2]: invocation 7 of workgroup 0 writes 'o'[7], but it has 7 elements "
            "[out-of-range]");
}

TEST(KernelRun, HoldsALoopToItsSlices) {
  for (const uint32_t stride : {2, 1}) {
    Sketch k;
    const uint32_t x = k.array("x", Type::U32, 4);
    k.last_array().slices["d"] = 2;
    k.loop("d", k.u32(2), [&](Id d) { k.load(x, k.scaled(d, stride, k.u32(0))); });
    EXPECT_EQ(faults(run_saved(k.finish())).count("out-of-range"), stride == 2 ? 0 : 1);
  }
}

TEST(KernelRun, LanesReconvergeAfterABranch) {
  Sketch k({4, 1, 1});
  const uint32_t o = k.array("o", Type::U32, 8);
  const Id id = k.local_id();
  const Id yes = k.literal(Type::Bool, 1);
  k.when(k.binary(BinOp::Ge, id, k.u32(2)),
         [&] { k.store(o, id, k.add(Kind::SubgroupBallot, {yes})); });
  const Id mirrored = k.add(Kind::SubgroupShuffle, {id, k.binary(BinOp::Sub, k.u32(3), id)});
  k.store(o, k.binary(BinOp::Add, id, k.u32(4)),
          k.scaled(k.add(Kind::SubgroupBroadcast, {id, k.u32(2)}), 10, mirrored));
  const RunResult result = run_saved(k.finish());
  EXPECT_THAT(faults(result), IsEmpty());
  EXPECT_THAT(result.buffers.at(o), ElementsAre(0, 0, 0b1100, 0b1100, 23, 22, 21, 20));
}

TEST(KernelRun, RefusesALaneThatDoesNotTakePart) {
  for (const Kind kind : {Kind::SubgroupShuffle, Kind::SubgroupBroadcast}) {
    Sketch k({4, 1, 1});
    k.add(kind, {k.u32(1), k.binary(BinOp::Add, k.local_id(), k.u32(1))});
    EXPECT_THAT(faults(run_saved(k.finish())), ElementsAre("subgroup-lane"));
  }
}

enum class CopyStyle { AllIssue, OneIssues, ReadsEarly, NoBarrier };

RunResult copy_then_read(CopyStyle style) {
  Sketch k({4, 1, 1});
  const uint32_t x = k.input("x", Type::U32, counting(8));
  const uint32_t o = k.array("o", Type::U32, 4);
  const uint32_t tile = k.array("tile", Type::U32, 4, MemoryClass::Shared);
  const Id id = k.local_id();
  const auto copy = [&] {
    k.add(Kind::AsyncLoad, {x, tile, k.u32(8), k.u32(16)}, "fill");
    if (style == CopyStyle::ReadsEarly) k.load(tile, id);
    k.add(Kind::AsyncWait, {}, "fill");
  };
  const bool alone = style == CopyStyle::OneIssues || style == CopyStyle::NoBarrier;
  k.when(k.binary(BinOp::Lt, id, k.u32(alone ? 1 : 4)), copy);
  if (style == CopyStyle::OneIssues) k.barrier();
  k.store(o, id, k.load(tile, id));
  return run_saved(k.finish());
}

TEST(KernelRun, AsyncCopies) {
  for (const CopyStyle style : {CopyStyle::AllIssue, CopyStyle::OneIssues}) {
    const RunResult result = copy_then_read(style);
    EXPECT_THAT(faults(result), IsEmpty());
    EXPECT_THAT(result.buffers.at(1), ElementsAre(2, 3, 4, 5));
  }
  EXPECT_THAT(faults(copy_then_read(CopyStyle::ReadsEarly)), ElementsAre("async-use-before-wait"));
  EXPECT_THAT(faults(copy_then_read(CopyStyle::NoBarrier)), ElementsAre("data-race"));
}

TEST(KernelRun, AsyncStoreLandsAtItsOffsetOnlyIfAwaited) {
  for (const bool waits : {true, false}) {
    Sketch k;
    const uint32_t o = k.array("o", Type::U32, 3);
    const uint32_t tile = k.array("tile", Type::U32, 1, MemoryClass::Shared);
    k.store(tile, k.u32(0), k.u32(7));
    k.add(Kind::AsyncStore, {tile, o, k.u32(4), k.u32(4)}, "out");
    k.when(k.literal(Type::Bool, waits), [&] { k.add(Kind::AsyncWait, {}, "out"); });
    const RunResult result = run_saved(k.finish());
    EXPECT_THAT(result.buffers.at(o), ElementsAre(0, waits ? 7 : 0, 0));
    EXPECT_EQ(faults(result).count("async-not-awaited"), waits ? 0 : 1);
  }
}

TEST(KernelRun, ATrapEndsTheRunUnlessItIsHandled) {
  Sketch k;
  const uint32_t o = k.array("o", Type::U32, 1);
  k.add(Kind::Trap, {k.u32(42)}, "page");
  k.add(Kind::Resume, {}, "page");
  k.store(o, k.u32(0), k.u32(1));
  EXPECT_THAT(faults(run_saved(k.finish())), ElementsAre("trap"));
  const RunResult handled = run_saved(k.finish(), {.handled_traps = {"page"}});
  EXPECT_THAT(handled.buffers.at(o), ElementsAre(1));
  EXPECT_EQ(handled.traps.at(0).address, 42);
}

TEST(KernelRun, IndirectDispatchSetsTheGrid) {
  Sketch k({2, 1, 1});
  const uint32_t counts = k.input("counts", Type::U32, {9, 3, 1, 1});
  const uint32_t o = k.array("o", Type::U32, 1);
  k.last_array().element_count.reset();
  k.add({.kind = Kind::IndirectDispatch, .operands = {counts}, .count_offset = 1});
  k.store(o, k.global_id(), k.global_id());
  EXPECT_EQ(run_saved(k.finish()).buffers.at(o), counting(6));
}

TEST(KernelRun, FragmentsMultiplyAsMatrices) {
  // Small integers are exact in BF16, which is the top half of an f32.
  const auto a = [](uint32_t row, uint32_t k) { return static_cast<int>(row + 2 * k) % 11 - 5; };
  const auto b = [](uint32_t k, uint32_t column) {
    return static_cast<int>(3 * k + column) % 7 - 3;
  };
  const auto pack = [](int low, int high) { return real_bits(low) >> 16 | real_bits(high); };
  Words fragments;
  Words expected;
  for (uint32_t lane = 0; lane < 32; ++lane) {
    const uint32_t g = lane / 4;
    const uint32_t t = lane % 4 * 2;
    for (const uint32_t k : {t, t + 8}) {
      for (const uint32_t row : {g, g + 8}) fragments.push_back(pack(a(row, k), a(row, k + 1)));
    }
    for (const uint32_t k : {t, t + 8}) fragments.push_back(pack(b(k, g), b(k + 1, g)));
    for (uint32_t c = 0; c < 4; ++c) {
      int sum = 1;
      for (uint32_t k = 0; k < 16; ++k) sum += a(g + c / 2 * 8, k) * b(k, t + c % 2);
      expected.push_back(real_bits(sum));
    }
  }
  const auto multiply = [](const Words& words, MmaElement format) {
    Sketch k({32, 1, 1});
    const uint32_t x = k.input("x", Type::U32, words);
    const uint32_t o = k.array("o", Type::F32, 128);
    const Id lane = k.local_id();
    Op mma{.kind = Kind::MatrixMma,
           .mma = {MmaShape::M16N8K16, MmaLayout::RowMajor, MmaLayout::ColMajor, format, format,
                   MmaElement::F32}};
    for (uint32_t n = 0; n < 10; ++n)
      mma.operands.push_back(n < 6 ? k.load(x, k.scaled(lane, 6, k.u32(n))) : k.f32(1));
    const Id first = k.add(mma);
    for (uint32_t c = 0; c < 4; ++c) k.store(o, k.scaled(lane, 4, k.u32(c)), first + c);
    return run_saved(k.finish()).buffers.at(o);
  };
  EXPECT_EQ(multiply(fragments, MmaElement::BF16), expected);
  // In F16, 0x3e00 is 1.5 and 0xc000 is -2.
  EXPECT_THAT(multiply(Words(192, 0xc0003e00), MmaElement::F16), Each(real_bits(51)));
}

TEST(KernelRun, ArithmeticErrorsAndUnwrittenMemory) {
  Sketch division;
  division.binary(BinOp::Div, division.i32(INT32_MIN), division.i32(-1));
  EXPECT_THAT(faults(run_saved(division.finish())), ElementsAre("arithmetic"));

  Sketch promise;
  promise.add({.kind = Kind::BinOpKind,
               .operands = {promise.i32(INT32_MAX), promise.i32(1)},
               .in_range = true});
  EXPECT_THAT(faults(run_saved(promise.finish())), ElementsAre("arithmetic"));

  Sketch unwritten;
  const uint32_t scratch = unwritten.array("scratch", Type::U32, 1, MemoryClass::Scratch);
  unwritten.last_array().zeroed = false;
  unwritten.load(scratch, unwritten.u32(0));
  EXPECT_THAT(faults(run_saved(unwritten.finish())), ElementsAre("uninitialized"));
}

TEST(KernelRun, StopsAtItsLimits) {
  Sketch endless;
  endless.loop("i", endless.u32(UINT32_MAX), [](Id) {});
  EXPECT_THROW(run(endless.finish(), {.limits = {.steps = 1000}}), LimitExceeded);

  Sketch huge;
  huge.array("x", Type::U32, UINT32_MAX);
  EXPECT_THROW(run(huge.finish()), LimitExceeded);
}

}  // namespace
}  // namespace uir::kernel
