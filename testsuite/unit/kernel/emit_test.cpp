#include "emit/emit.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/undecided.hpp"
#include "kernel/arithmetic.hpp"
#include "kernel/buffers.hpp"
#include "kernel/names.hpp"
#include "sketch.hpp"
#include "support/workspace.hpp"

namespace uir::kernel {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array<uint32_t, 16> kEdges{
    0,          1,          2,          7,          31,         33,         0xffffffff, 0xfffffff9,
    0x7fffffff, 0x80000000, 0x3f800000, 0xbfc00000, 0x40200000, 0x7f800000, 0xff800000, 0x4f000000};

/// Builds a kernel of two U32 arrays with clang, trapping on undefined behaviour, and runs it.
std::vector<uint32_t> run_as_c(const Kernel& kernel) {
  const test::Workspace workspace;
  const Binding& out = kernel.bindings[1];
  workspace.write("main.c", emit_c(kernel) + fmt::format(R"(#include <stdio.h>
uint32_t in[] = {{{}}}, out[{}];
int main(void) {{ kernel(in, out); return fwrite(out, sizeof out, 1, stdout) != 1; }}
)",
                                                         fmt::join(kernel.bindings[0].data, ","),
                                                         out.element_count.value_or(0)));
  const test::ShellResult done = workspace.shell(
      "clang -std=c11 -pedantic -Wall -Werror -ffp-contract=off -fsanitize=undefined "
      "-fsanitize-trap=undefined main.c -lm && ./a.out");
  EXPECT_EQ(done.exit, 0) << done.err;
  return from_bytes(done.out, out);
}

/// Every operator on every type that it takes, over each pair of edge values.
Kernel every_operator() {
  Sketch k;
  const uint32_t in = k.input("in", Type::U32, {kEdges.begin(), kEdges.end()});
  constexpr uint32_t kColumns = 200;
  const uint32_t out = k.array("out", Type::U32, kEdges.size() * kEdges.size() * kColumns);
  k.loop("pair", k.u32(kEdges.size() * kEdges.size()), [&](Id pair) {
    const Id first = k.load(in, k.binary(BinOp::Div, pair, k.u32(kEdges.size())));
    const Id second = k.load(in, k.binary(BinOp::Mod, pair, k.u32(kEdges.size())));
    uint32_t column = 0;
    const auto keep = [&](Id value, Type type) {
      const Id bits = k.cast(type == Type::F32 ? k.unary(UnOp::ToBits, value) : value, Type::U32);
      k.store(out, k.scaled(pair, kColumns, k.u32(column++)), bits);
    };
    for (const Type type : {Type::Bool, Type::I8, Type::I32, Type::U32, Type::F32}) {
      const auto typed = [&](Id word) {
        return type == Type::F32 ? k.unary(UnOp::FromBits, word) : k.cast(word, type);
      };
      const Id a = typed(first);
      const Id b = typed(second);
      keep(b, type);
      for (size_t n = 0; n < spellings<BinOp>().size(); ++n) {
        const auto op = static_cast<BinOp>(n);
        if (result_type(op, type) == Type::Void) continue;
        Id right = b;
        for (const int32_t divisor : {0, -1}) {
          if (type != Type::I32 || apply(op, type, 0x80000000, divisor)) continue;
          right = k.add(Kind::Select, {k.binary(BinOp::Eq, b, k.i32(divisor)), k.i32(3), right});
        }
        keep(k.binary(op, a, right), result_type(op, type));
      }
      for (size_t n = 0; n < spellings<UnOp>().size(); ++n) {
        const auto op = static_cast<UnOp>(n);
        if (result_type(op, type) != Type::Void) keep(k.unary(op, a), result_type(op, type));
      }
      for (const Type to : {Type::Bool, Type::I32, Type::U32, Type::F32}) keep(k.cast(a, to), to);
      if (type == Type::F32) keep(k.add(Kind::Fma, {a, b, a}), type);
    }
  });
  return k.finish();
}

TEST(KernelEmit, CAgreesWithTheMachineOnEveryOperator) {
  const Kernel kernel = every_operator();
  const RunResult expected = run(kernel);
  ASSERT_TRUE(expected.problems.empty()) << to_text(expected.problems.front());
  const std::vector<uint32_t> actual = run_as_c(kernel);
  ASSERT_EQ(actual.size(), expected.buffers.at(1).size());
  for (size_t k = 0; k < actual.size(); ++k)
    ASSERT_EQ(actual[k], expected.buffers.at(1)[k]) << "element " << k;
}

TEST(KernelArithmetic, KnownValues) {
  using enum BinOp;
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  EXPECT_EQ(apply(Div, Type::U32, 7, 0), UINT32_MAX);
  EXPECT_EQ(apply(FloorDiv, Type::I32, -7, 2), static_cast<uint32_t>(-4));
  EXPECT_EQ(apply(FloorMod, Type::I32, -7, 2), 1U);
  EXPECT_EQ(apply(Shr, Type::I32, -8, 33), static_cast<uint32_t>(-4));
  EXPECT_EQ(apply(MulHigh, Type::U32, UINT32_MAX, UINT32_MAX), UINT32_MAX - 1);
  EXPECT_EQ(apply(Max, Type::F32, bits(NAN), bits(1)), bits(1));
  EXPECT_EQ(apply(Maximum, Type::F32, bits(1), bits(NAN)), 0x7fc00000U);
  EXPECT_EQ(apply(Mul, Type::F32, bits(1e-38F), bits(0.5F)), bits(1e-38F / 2));
  EXPECT_EQ(apply(UnOp::Round, Type::F32, bits(-2.5F)), bits(-3));
  EXPECT_EQ(convert(Type::F32, Type::I32, bits(3e9F)), uint32_t{INT32_MAX});
}

TEST(KernelEmit, AValueKeepsWhatItReadBeforeAWrite) {
  Sketch k;
  const uint32_t in = k.input("while", Type::U32, {5});
  const uint32_t out = k.array("int32_t", Type::U32, 4);
  k.add(Kind::LoopCarrierInit, {k.u32(1)}, "do");
  const Id loaded = k.binary(BinOp::Add, k.load(in, k.u32(0)), k.u32(1));
  const Id snapshot = k.add(Kind::Copy, {k.add(Kind::LoopCarrier, {}, "do")});
  k.store(in, k.u32(0), k.u32(100));
  k.add(Kind::StructuredIfThenElse,
        {k.literal(Type::Bool, 0), k.child([&] { k.add(Kind::Return); }),
         k.child([&] { k.add(Kind::LoopCarrierEnd, {k.u32(2)}, "do"); })});
  k.store(out, k.u32(0), loaded);
  k.store(out, k.u32(1), snapshot);
  k.add(Kind::Region,
        {k.child([&] { k.store(out, k.u32(2), k.add(Kind::LoopCarrier, {}, "do")); })}, "tail");
  k.store(out, k.u32(3), k.load(in, k.u32(0)));
  const std::vector<uint32_t> expected{6, 1, 2, 100};
  EXPECT_EQ(run(k.finish()).buffers.at(out), expected);
  EXPECT_EQ(run_as_c(k.finish()), expected);
}

TEST(KernelEmit, SaysWhatItCannotPrint) {
  const auto with = [](Op op) {
    Sketch k;
    k.add(std::move(op));
    return k.finish();
  };
  EXPECT_THAT([&] { emit_c(with({Kind::SubgroupSize})); },
              ThrowsMessage<Undecided>(HasSubstr("SubgroupSize cannot be printed as C")));
  EXPECT_THAT([&] { emit_cuda(with({.kind = Kind::Barrier, .ordering = Ordering::GridSync})); },
              ThrowsMessage<Undecided>(HasSubstr("Barrier cannot be printed as CUDA")));
  for (const auto emit : {emit_c, emit_cuda}) {
    EXPECT_THAT([&] { emit(with({.kind = Kind::OpaqueNode, .name = "vendor"})); },
                ThrowsMessage<Undecided>(HasSubstr("'vendor' is unknown")));
    EXPECT_THAT([&] { emit(with({.kind = Kind::Call, .name = "mystery"})); },
                ThrowsMessage<Undecided>(HasSubstr("no function 'mystery'")));
  }
}

TEST(KernelEmit, NvccCompilesGridKernels) {
  const test::Workspace workspace;
  if (workspace.shell("command -v nvcc").exit != 0) GTEST_SKIP() << "nvcc is not installed";
  const std::vector<uint32_t> data(128);
  std::string text = "#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n";
  for (int n = 0; const Kernel& kernel : {subgroup_sums(data), histogram(data, true),
                                          tiled_matmul(data, data), every_operator()}) {
    text += fmt::format("namespace k{} {{\n{}}}\n", n++, emit_cuda(kernel));
  }
  workspace.write("grid.cu", text);
  const test::ShellResult done = workspace.shell("nvcc --ptx -Werror all-warnings grid.cu");
  EXPECT_EQ(done.exit, 0) << done.err;
}

}  // namespace
}  // namespace uir::kernel
