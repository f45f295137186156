#include <gmock/gmock.h>

#include <random>

#include "small_files.hpp"

namespace uir::test {
namespace {

/// A random expression over the views `a` and `b`, which reaches at most `depth` points away.
std::string random_expression(std::mt19937& random, int depth) {
  const auto shift = [&] {
    return fmt::format("({} + {})", random() % 2 == 0 ? "I" : "K", int(random() % 3) - 1);
  };
  std::string view = random() % 2 == 0 ? "a" : "b";
  if (depth == 0) return view;
  const std::string left = random_expression(random, depth - 1);
  const std::string right = random_expression(random, depth - 1);
  switch (random() % 6) {
    case 0: return view + shift();
    case 1: return fmt::format("({} - 0.5 * {})", left, right);
    case 2: return fmt::format("({} * {})", left, right);
    case 3: return fmt::format("({} if {}{} > 0.5 else {})", left, view, shift(), right);
    case 4: return fmt::format("({} + {}{})", left, view, shift());
    default: return fmt::format("(lambda a, b: {})[...](b, a){}", left, shift());
  }
}

TEST(StencilProperties, ShiftingALiftedOperatorIsShiftingItsArguments) {
  std::mt19937 random(8);
  for (int round = 0; round < 100; ++round) {
    const std::string body = random_expression(random, 3);
    const int di = static_cast<int>(random() % 5) - 2;
    const int dk = static_cast<int>(random() % 5) - 2;
    SCOPED_TRACE(fmt::format("{} by ({}, {})", body, di, dk));
    const Compiled run(fmt::format(R"(
I, K = Dimension("I"), Dimension("K")
def op(a, b):
    return {0}
o = I + {1} | K + {2}
a, b = [Field(Domain[I, K]((-5, 8), (-5, 9)), random(seed)) for seed in range(2)]
inside = Domain[I, K]((0, 3), (0, 4))
lifted, shifted, moved = Field(inside), Field(inside), Field(Domain[I, K](({1}, {1} + 3), ({2}, {2} + 4)))
(lambda a, b: op[...](a, b)(o))[inside](a, b, out=lifted)
(lambda a, b: op(a(o), b(o)))[inside](a, b, out=shifted)
op[moved.domain](a, b, out=moved)
)",
                                   body, di, dk));
    EXPECT_EQ(run.bits("lifted"), run.bits("shifted"));
    EXPECT_EQ(run.bits("lifted"), run.bits("moved")) << "which involves no shift of `op` at all";
  }
}

TEST(StencilProperties, AMangledFileIsRefusedOrCompilesToAValidProgram) {
  const std::string whole = with_body(
      "s, t = scan(lambda z, x: (z[0] + x, x), False, (0, 1))(u)\nif position[0] > 0:\n"
      "    t = next[...](s)(K - 1)\nreturn max(t(P), default=s) // 3",
      kNext);
  ASSERT_EQ(fault_in_file(whole), "none");
  std::mt19937 random(3);
  int compiled = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string file = whole;
    file.replace(random() % file.size(), random() % 3,
                 whole.substr(random() % whole.size(), random() % 3));
    if (fault_in_file(file) != "none") continue;
    EXPECT_NO_THROW(Compiled{file}) << file;
    ++compiled;
  }
  EXPECT_GT(compiled, 50);
}

}  // namespace
}  // namespace uir::test
