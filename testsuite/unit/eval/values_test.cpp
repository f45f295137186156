#include <gtest/gtest.h>

#include <random>

#include "ir/arithmetic.hpp"
#include "programs.hpp"
#include "tunings.hpp"

namespace uir::test {
namespace {

void expect_value(std::string_view text, std::string_view expected) {
  for (const Strategy& strategy : kStrategies) {
    EXPECT_EQ(value_of(text, "y", strategy.options()), expected) << strategy.name;
  }
}

TEST(Values, FollowMovementOps) {
  const std::string x = "%s = stack 1 2 3 4 5 6\n%x = reshape %s shape=[2 3]\n";
  expect_value(x + "%y = permute %x order=[1 0]", "[[1 4] [2 5] [3 6]]");
  expect_value(x + "%y = pad %x pads=[1 0 0 1]", "[[0 0 0 0] [1 2 3 0] [4 5 6 0]]");
  expect_value(x + "%y = shrink %x 1 1 shape=[1 2]", "[[5 6]]");
  expect_value(x + "%y = index %x 1", "[4 5 6]");
  expect_value(x + "%y = reduce %x op=mul", "[4 10 18]");
  // No strides describe this reshape.
  expect_value(x + "%t = permute %x order=[1 0]\n%r = reshape %t shape=[2 3]\n"
                   "%y = permute %r order=[1 0]",
               "[[1 5] [4 3] [2 6]]");
}

TEST(Values, FoldFromTheFirstElementInOrder) {
  expect_value("%x = expand -0.0 shape=[100]\n%y = reduce %x op=add", "-0.0");
  expect_value("%x = expand -2147483648 shape=[100]\n%y = reduce %x op=max", "-2147483648");
  // Each 1 is lost against 2^24, and would not be in any other grouping.
  expect_value(R"(
    %big  = stack 16777216.0
    %head = pad %big pads=[0 999]
    %ones = expand 1.0 shape=[1000]
    %x    = max %head %ones
    %y    = reduce %x op=add)",
               "16777216.0");
}

TEST(Values, OfHugeBroadcastsAreNeverStored) {
  const std::string outer = R"(
    %s  = stack 1 2 3
    %c  = reshape %s shape=[1 3 1]
    %x  = expand %c shape=[9000 3 9000]
    %sq = mul %x %x
    %p  = pad %sq pads=[1 0 0 1 0 0]
    %w  = stack %p %p
    %n  = add %w %w
    %k  = shrink %n 0 0 1 8999 shape=[2 2 3 1]
    %y  = reshape %k shape=[4 3])";
  EvalOptions options{.limits = Limits{.memory = 1 << 20}};
  EXPECT_EQ(value_of(outer, "y", options), "[[0 0 0] [8 18 0] [0 0 0] [8 18 0]]");
}

TEST(Values, OfALoadAreACopy) {
  expect_value(R"(
    %b   = buffer 3 dtype=i32 slot=0 data=[1 2 3]
    %old = load %b
    %v   = shrink %b 1 shape=[]
    %s   = store %v 20
    %b1  = after %b %s
    %new = load %b1
    %y   = add %old %new)",
               "[2 22 6]");
}

TEST(Values, OfADeepChainNeedNoDeepStack) {
  std::string text = "%x0 = stack 1 2\n";
  for (int k = 0; k < 30000; ++k) text += fmt::format("%x{} = add %x{} %x0\n", k + 1, k);
  EXPECT_EQ(value_of(text, "x30000"), "[30001 60002]");
}

TEST(Values, OfParamsComeFromTheCaller) {
  const std::string text = "%a = param 0 dtype=i32 shape=[2]\n%b = index %a 1\n%y = mul %b 3";
  EXPECT_EQ(value_of(text, "y", {.arguments = {{0, {5, 7}}}}), "21");
  EXPECT_EQ(value_of(text, "y"), "unbound-param");
  EXPECT_THROW(value_of(text, "y", {.arguments = {{0, {5}}}}), Undecided);
}

TEST(Values, OfAPrivateAllocStartFromZeroInEachIteration) {
  constexpr const char* kSums = R"(
    %o   = buffer 40 dtype=i32 slot=0
    %a   = alloc 3 dtype=i32
    %t   = range 40 axis={}
    %k   = range 6
    %m   = mod %k 3
    %av  = shrink %a %m shape=[]
    %cur = load %av
    %new = add %cur %t
    %s   = store %av %new
    %ek  = end %s %k
    %a1  = after %a %ek
    %bv  = shrink %a1 2 shape=[]
    %got = load %bv
    %ov  = shrink %o %t shape=[]
    %so  = store %ov %got
    %e   = end %so %t
    %o1  = after %o %e
    %y   = shrink %o1 38 shape=[2])";
  expect_value(fmt::format(kSums, "thread"), "[76 78]");
  expect_value(fmt::format(kSums, "loop"), "[1482 1560]");
}

TEST(Values, OfABoundAreReadEachTimeItsLoopStarts) {
  expect_value(R"(
    %n   = buffer 1 dtype=i32 slot=0 data=[1]
    %v   = shrink %n 0 shape=[]
    %cur = load %v
    %i   = range 3
    %j   = range %cur
    %ij  = add %i %j
    %new = add %cur %ij
    %s   = store %v %new
    %ej  = end %s %j
    %e   = end %ej %i
    %y   = after %n %e)",
               "[5]");
}

TEST(Values, OfIntegerDivisionAreExact) {
  std::mt19937 random(1);
  const std::array<int64_t, 9> edges{0, 1, -1, 2, 3, -7, INT32_MAX, INT32_MIN, INT32_MIN + 1};
  const auto pick = [&]() -> int64_t {
    return random() % 4 == 0 ? edges[random() % edges.size()] : as_i32(random()) >> random() % 32;
  };
  for (int trial = 0; trial < 200000; ++trial) {
    const int64_t a = pick();
    const int64_t b = pick();
    const auto result = [&](Op op) {
      return compute(op, DType::I32, DType::I32, std::array{Bits(a), Bits(b)});
    };
    if (b == 0) {
      ASSERT_EQ(result(Op::FloorDiv), Bits(-1));
      ASSERT_EQ(result(Op::FloorMod), Bits(a));
      continue;
    }
    const int64_t floored = (a % b + b) % b;
    ASSERT_EQ(result(Op::Div), Bits(a / b)) << a << " " << b;
    ASSERT_EQ(result(Op::Mod), Bits(a % b)) << a << " " << b;
    ASSERT_EQ(result(Op::FloorDiv), Bits((a - floored) / b)) << a << " " << b;
    ASSERT_EQ(result(Op::FloorMod), Bits(floored)) << a << " " << b;
  }
}

TEST(Values, OfEachOpAreTheSameOnEveryInstructionSet) {
  constexpr const char* kProgram = R"(# dialect: official
    %a = buffer 4001 dtype={0} slot=0
    %b = buffer 4001 dtype={0} slot=1
    %o = buffer 4001 dtype={2} slot=2
    %x = load %a
    %z = load %b
    %y = {1}
    %s = store %o %y
    %r = after %o %s)";
  const std::vector<std::array<const char*, 3>> ops{{"f32", "exp2 %x", "f32"},
                                                    {"f32", "log2 %x", "f32"},
                                                    {"f32", "sqrt %x", "f32"},
                                                    {"f32", "sin %x", "f32"},
                                                    {"f32", "max %x %z", "f32"},
                                                    {"f32", "recip %x", "f32"},
                                                    {"f32", "cmplt %x %z", "bool"},
                                                    {"f32", "cast %x dtype=i32", "i32"},
                                                    {"f32", "cast %x dtype=bool", "bool"},
                                                    {"f32", "bitcast %x dtype=i32", "i32"},
                                                    {"i32", "div %x %z", "i32"},
                                                    {"i32", "mod %x %z", "i32"},
                                                    {"i32", "shl %x %z", "i32"},
                                                    {"i32", "cast %x dtype=f32", "f32"},
                                                    {"i32", "cast %x dtype=i8", "i8"}};
  const std::array<Bits, 8> edges{0,          1,          0x80000000, 0xFFFFFFFF,
                                  0x7F800000, 0xFF800000, 0x4F000000, 0xCF000000};
  std::mt19937 random(2);
  for (const auto& [from, op, to] : ops) {
    const Program program = program_of(fmt::format(kProgram, from, op, to));
    std::vector<Buffer> inputs = program.initial_buffers();
    for (size_t k = 0; k < 2 * inputs[0].size(); ++k) {
      inputs[k % 2].set(k / 2, random() % 5 == 0 ? edges[random() % edges.size()] : Bits(random()));
    }
    const std::vector<Buffer> expected = final_buffers(program, kInOrder.options(inputs)).buffers;
    for (const Strategy& strategy : kStrategies) {
      EXPECT_TRUE(final_buffers(program, strategy.options(inputs)).buffers == expected)
          << op << ", " << strategy.name;
    }
  }
}

TEST(Values, PrintWithTheMiddleLeftOut) {
  const Tensor tensor{DType::I32, {2, 6}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}};
  EXPECT_EQ(tensor.text(), "[[0 1 2 3 4 5] [6 7 8 9 10 11]]");
  EXPECT_EQ(tensor.text(6), "[[0 1 ... 5] [6 7 ... 11]]");
}

}  // namespace
}  // namespace uir::test
