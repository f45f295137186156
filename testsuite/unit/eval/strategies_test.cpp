#include <gtest/gtest.h>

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

}  // namespace
}  // namespace uir::test
