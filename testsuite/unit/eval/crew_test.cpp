#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>

#include "eval/parallel.hpp"

namespace uir::test {
namespace {

TEST(Crew, DoesEachTaskOnceInEveryRound) {
  eval::Crew crew;
  for (unsigned round = 0; round < 300; ++round) {
    const unsigned workers = 1 + round % 4;
    std::vector<std::atomic<int>> done(round % 23);
    crew.run(workers, std::ssize(done), [&](unsigned worker, int64_t task) {
      EXPECT_LT(worker, workers);
      if (task % 5 == 0) std::this_thread::yield();
      ++done[task];
    });
    for (const auto& times : done) ASSERT_EQ(times, 1) << "round " << round;
  }
}

TEST(Crew, GoesOnAfterATaskThrows) {
  eval::Crew crew;
  const auto fail_last = [](unsigned, int64_t task) {
    if (task == 8) throw std::range_error("last");
  };
  EXPECT_THROW(crew.run(3, 9, fail_last), std::range_error);
  std::atomic<int64_t> sum = 0;
  crew.run(3, 9, [&](unsigned, int64_t task) { sum += task; });
  EXPECT_EQ(sum, 36);
}

}  // namespace
}  // namespace uir::test
