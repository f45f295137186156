#include <gtest/gtest.h>

#include "programs.hpp"
#include "random_programs.hpp"
#include "tunings.hpp"

namespace uir::test {
namespace {

/// `--gtest_random_seed=N` starts from other seeds. Gives how many programs were valid.
int compare_strategies(std::string (*write)(uint32_t), uint32_t count) {
  const uint32_t first = GTEST_FLAG_GET(random_seed) * count;
  int valid = 0;
  for (uint32_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    const std::optional<Program> program = load_if_valid(write(seed));
    if (!program) continue;
    ++valid;
    const std::vector<Buffer> inputs = random_buffers(*program, seed);
    const BuffersResult expected = final_buffers(*program, kInOrder.options(inputs));
    EXPECT_FALSE(expected.error) << write(seed);
    for (const Strategy& strategy : std::span(kStrategies).subspan(1)) {
      const BuffersResult actual = final_buffers(*program, strategy.options(inputs));
      EXPECT_TRUE(same_buffers(expected.buffers, actual.buffers))
          << strategy.name << ", seed " << seed << "\n"
          << write(seed);
      EXPECT_EQ(expected.steps, actual.steps);
    }
  }
  return valid;
}

TEST(Strategies, AgreeOnTensorPrograms) {
  EXPECT_EQ(compare_strategies(random_tensor_program, 200), 200);
}

TEST(Strategies, AgreeOnLoops) { EXPECT_GT(compare_strategies(random_loop_program, 1000), 250); }

TEST(Strategies, AgreeOnWrittenSums) {
  EXPECT_GT(compare_strategies(random_sum_program, 400), 150);
}

TEST(Strategies, FoldAMaximumOfZerosInfinitiesAndNans) {
  const Program program = program_of(R"(
    %x   = buffer 300 dtype=f32 slot=0
    %out = buffer 1 dtype=f32 slot=1
    %all = load %x
    %top = reduce %all op=max pop=1
    %at  = shrink %out 0 shape=[]
    %put = store %at %top
    %new = after %out %put)");
  constexpr std::array<Bits, 9> kAscending{0xFF800000, 0xBF800000, 0x80000001, 0x80000000, 0,
                                           1,          0x7F800000, 0x7F800001, 0xFFC00000};
  std::vector<Buffer> inputs = program.initial_buffers();
  for (size_t low = 0; low < kAscending.size(); ++low) {
    for (size_t high = low; high < kAscending.size(); ++high) {
      for (size_t k = 0; k < 300; ++k) inputs[0].set(k, kAscending[k == 37 * high ? high : low]);
      const Bits top = is_nan(kAscending[high]) ? kCanonicalNan : kAscending[high];
      for (const Strategy& strategy : kStrategies) {
        EXPECT_EQ(final_buffers(program, strategy.options(inputs)).buffers.at(1).get(0), top)
            << low << " and " << high << ", " << strategy.name;
      }
    }
  }
}

}  // namespace
}  // namespace uir::test
