// The evaluator and the renderer share only the graph and the schedule.

#include <gtest/gtest.h>

#include "cc/build.hpp"
#include "emit/render.hpp"
#include "random_programs.hpp"
#include "tunings.hpp"

namespace uir::test {
namespace {

/// `--gtest_random_seed=N` starts from other seeds.
void compare_with_c(std::string (*write)(uint32_t), int count) {
  constexpr uint64_t kLarge = 20'000;
  for (uint32_t seed = GTEST_FLAG_GET(random_seed) * 10'000; count > 0; ++seed) {
    const std::optional<Program> program = load_if_valid(write(seed));
    if (!program || final_buffers(*program).steps < kLarge) continue;
    --count;
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, write(seed)));
    const std::vector<Buffer> inputs = random_buffers(*program, seed);
    cc::Build build(render_c(*program), inputs.size(),
                    {.strict = false, .require_sandbox = false, .seconds = 120});
    ASSERT_TRUE(build.built());
    const std::vector<Buffer> expected = build.run(inputs).buffers.value_or(std::vector<Buffer>{});
    for (const Strategy& strategy : kStrategies) {
      ASSERT_TRUE(same_buffers(expected, final_buffers(*program, strategy.options(inputs)).buffers))
          << strategy.name;
    }
  }
}

TEST(CompiledC, AgreesOnTensorPrograms) { compare_with_c(random_tensor_program, 12); }

TEST(CompiledC, AgreesOnLoops) { compare_with_c(random_loop_program, 12); }

}  // namespace
}  // namespace uir::test
