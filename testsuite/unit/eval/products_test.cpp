#include <gtest/gtest.h>

#include "programs.hpp"
#include "random_programs.hpp"
#include "tunings.hpp"

namespace uir::test {
namespace {

/// out[i, j] += a[i, q] * b[q, j], with the three loops nested in `order`.
std::string product_loops(int m, int n, int k, std::string_view order, bool is_transposed) {
  return fmt::format(R"(
    %a  = buffer {3} dtype=f32 slot=0
    %b  = buffer {4} dtype=f32 slot=1
    %c  = buffer {5} dtype=f32 slot=2
    %i  = range {0}
    %j  = range {1}
    %q  = range {2}
    %ik = mul %i {2}
    %ai = add %ik %q
    %bq = mul %q {6}
    %bj = mul %j {7}
    %bi = add %bq %bj
    %in = mul %i {1}
    %ci = add %in %j
    %av = shrink %a %ai shape=[]
    %bv = shrink %b %bi shape=[]
    %cv = shrink %c %ci shape=[]
    %x  = load %av
    %y  = load %bv
    %z  = load %cv
    %p  = mul %x %y
    %t  = add %z %p
    %s  = store %cv %t
    %e1 = end %s %{10}
    %e2 = end %e1 %{9}
    %e3 = end %e2 %{8}
    %r  = after %c %e3)",
                     m, n, k, m * k, k * n, m * n, is_transposed ? 1 : n, is_transposed ? k : 1,
                     order[0], order[1], order[2]);
}

TEST(Products, HaveTheBitsOfAPlainLoopAcrossEveryEdgeOfATile) {
  const std::vector<std::array<int, 3>> sizes{{3, 3, 3},  {7, 10, 400}, {250, 17, 9}, {13, 49, 193},
                                              {5, 64, 4}, {100, 3, 50}, {1, 70, 30}};
  for (const auto& [m, n, k] : sizes) {
    for (const char* order : {"ijq", "qji", "jqi"}) {
      const bool is_transposed = order[0] == 'j';
      const Program program = program_of(product_loops(m, n, k, order, is_transposed));
      const std::vector<Buffer> inputs = random_buffers(program, m);
      std::vector<Buffer> expected = inputs;
      for (int at = 0; at < m * n; ++at) {
        float sum = as_f32(inputs[2].get(at));
        for (int q = 0; q < k; ++q) {
          const int j = at % n;
          sum += as_f32(inputs[0].get(at / n * k + q)) *
                 as_f32(inputs[1].get(is_transposed ? j * k + q : q * n + j));
        }
        expected[2].set(at, to_bits(sum));
      }
      for (const Strategy& strategy : kStrategies) {
        EXPECT_TRUE(
            same_buffers(expected, final_buffers(program, strategy.options(inputs)).buffers))
            << m << " x " << n << " x " << k << ", " << order << ", " << strategy.name;
      }
    }
  }
}

}  // namespace
}  // namespace uir::test
