#include "lower/lower.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agreement.hpp"
#include "emit/render.hpp"
#include "kernel/json.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kStoreResult =
    "\n%o = buffer {0} dtype=f32 slot=9\n%s = store %o {1}\n%o1 = after %o %s\n";

/// %x0 is f32[4], and `step` makes %x{1} from %x{0}.
Program chain(int length, std::string_view step) {
  std::string text = "%b = buffer 4 dtype=f32 slot=0 data=[0.5 -1.0 0.25 2.0]\n%x0 = load %b\n";
  for (int k = 0; k < length; ++k) text += fmt::format(fmt::runtime(step), k, k + 1) + "\n";
  return program_from(text + fmt::format(kStoreResult, 4, fmt::format("%x{}", length)));
}

int64_t scratch_elements(const Program& program) {
  int64_t elements = 0;
  for (const kernel::Binding& binding : lower(program).bindings) {
    if (binding.is_internal()) elements += binding.element_count.value_or(0);
  }
  return elements;
}

TEST(Lowering, RandomTensorProgramsGiveTheEvaluatorsBits) {
  for (uint32_t seed = 0; seed < 1200 && !HasFailure(); ++seed) {
    const std::string text = random_tensor_program(seed, seed % 40 < 2 ? 40 : 6);
    SCOPED_TRACE(text);
    expect_kernel_agrees(program_from(text), seed % 5 == 4);
  }
}

TEST(Lowering, RandomTensorProgramsGiveThemAsCToo) {
  for (uint32_t seed = 5000; seed < 5012; ++seed)
    expect_c_agrees(program_from(random_tensor_program(seed, 8)));
}

TEST(Lowering, TheJsonOfALoweredKernelReadsBack) {
  const std::string json =
      to_json(lower(chain(3, "%p{0} = sin %x{0}\n%x{1} = stage %p{0}"), {.with_data = true}));
  const kernel::Reading reading = kernel::read_json(json);
  EXPECT_TRUE(reading.problems.empty());
  EXPECT_EQ(to_json(reading.kernel), json);
}

TEST(Lowering, CodeGrowsLinearlyWithDeepAndSharedGraphs) {
  const std::array steps{
      "%x{1} = add %x{0} %x{0}",
      "%a{0} = pad %x{0} pads=[1 0]\n%b{0} = shrink %a{0} 0 shape=[4]\n%x{1} = max %x{0} %b{0}",
      "%a{0} = reshape %x{0} shape=[2 2]\n%b{0} = permute %a{0} order=[1 0]\n%x{1} = reshape %b{0} "
      "shape=[4]",
      "%a{0} = stack %x{0} %x{0}\n%x{1} = reduce %a{0} op=max",
      "%a{0} = reshape %x{0} shape=[1 4]\n%b{0} = expand %a{0} shape=[3 4]\n%x{1} = reduce %b{0} "
      "op=max",
      "%a{0} = reduce %x{0} op=max\n%b{0} = expand %a{0} shape=[4]\n%x{1} = mul %x{0} %b{0}",
  };
  for (const char* step : steps) {
    SCOPED_TRACE(step);
    const Program longer = chain(4000, step);
    EXPECT_LT(render_c(longer).size(), 14 * render_c(chain(400, step)).size());
    expect_kernel_agrees(longer);
  }
}

TEST(Lowering, AChainTooDeepForRecursionRenders) {
  EXPECT_THAT(render_c(chain(60'000, "%x{1} = recip %x{0}")), HasSubstr("x60000"));
}

TEST(Lowering, ALongRunReusesItsScratchMemory) {
  const auto steps = [](int count) {
    std::string text = "%b = buffer 20000 dtype=f32 slot=0\n%l = load %b\n%x0 = exp2 %l\n";
    for (int k = 0; k < count; ++k)
      text += fmt::format("%s{0} = stage %x{0}\n%x{1} = add %s{0} %x{2}\n", k, k + 1, k - k % 3);
    return program_from(text + fmt::format(kStoreResult, 20000, fmt::format("%x{}", count)));
  };
  EXPECT_EQ(scratch_elements(steps(60)), scratch_elements(steps(30)));
  expect_kernel_agrees(steps(12));
}

TEST(Lowering, NeitherAProductNorASharedBroadcastIsStored) {
  const Program program = program_from(R"(
    %b = buffer 4096 dtype=f32 slot=0
    %l = load %b
    %m = reshape %l shape=[64 64]
    %c = matmul %m %m
    %r = reshape %l shape=[1 4096]
    %e = expand %r shape=[4096 4096]
    %t = permute %e order=[1 0]
    %d = sub %e %t
    %most = reduce %d op=max
    %sum = reduce %d op=add
    %f = reshape %c shape=[4096]
    %both = add %most %sum
    %all = add %both %f)" + fmt::format(kStoreResult, 4096, "%all"));
  EXPECT_LE(scratch_elements(program), 3 * 4096);
}

TEST(Lowering, ReshapesThatUndoEachOtherLeaveNoDivision) {
  const std::string c = render_c(program_from(R"(
    %b = buffer 24 dtype=f32 slot=0
    %l = load %b
    %r = reshape %l shape=[2 3 4]
    %q = mul %r %r
    %p = reshape %q shape=[4 6]
    %n = add %p %p
    %f = reshape %n shape=[24])" + fmt::format(kStoreResult, 24, "%f")));
  EXPECT_THAT(c, HasSubstr("const float q = t * t;"));
  EXPECT_THAT(c, HasSubstr("= b[i];"));
  EXPECT_THAT(c, Not(HasSubstr(" % ")));
}

TEST(Lowering, AnUpdateInPlaceCopiesOnlyIfItMust) {
  const auto update = [](std::string_view order) {
    return program_from(fmt::format(R"(
      %b = buffer 4 dtype=i32 slot=0 data=[1 2 3 4]
      %l = load %b
      %m = reshape %l shape=[2 2]
      %p = {}
      %n = mul %m %p
      %f = reshape %n shape=[4]
      %s = store %b %f
      %b1 = after %b %s)",
                                    order));
  };
  EXPECT_EQ(scratch_elements(update("add %m %m")), 0);
  expect_kernel_agrees(update("add %m %m"));
  expect_kernel_agrees(update("permute %m order=[1 0]"));
}

TEST(Lowering, AnIndexPastI32IsALimitOfOurs) {
  const Program program = program_from(R"(
    %e = expand 1.0 shape=[65536 65536]
    %big = stage %e
    %sum = reduce %big op=add pop=2
    %one = reshape %sum shape=[1])" + fmt::format(kStoreResult, 1, "%one"));
  EXPECT_THROW(lower(program), Undecided);
}

}  // namespace
}  // namespace uir::test
