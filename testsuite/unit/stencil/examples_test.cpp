// Each example against plain loops, bit for bit. The language divides by multiplying with the
// reciprocal, so the loops do too.
#include <gmock/gmock.h>

#include <array>

#include "base/files.hpp"
#include "compiled.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::ElementsAre;

std::filesystem::path examples() { return source_folder() / "examples/stencils"; }

Compiled example(const std::string& name) {
  return Compiled(read_file(examples() / (name + ".py")));
}

/// `at(i, j)` over the 5 x 7 output of the two-dimensional examples.
template <class At>
std::vector<Bits> over_inside(At at) {
  std::vector<Bits> bits;
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j < 7; ++j) bits.push_back(to_bits(at(i, j)));
  }
  return bits;
}

auto with_halo(const std::vector<float>& field) {
  return [field](int i, int j) { return field.at((i + 2) * 11 + j + 2); };
}

template <class At>
auto laplacian_of(At u) {
  return [u](int i, int j) {
    return -4.0F * u(i, j) + u(i + 1, j) + u(i - 1, j) + u(i, j + 1) + u(i, j - 1);
  };
}

TEST(StencilExamples, Laplacian) {
  const Compiled run = example("laplacian");
  const auto u = with_halo(run.values<float>("u"));
  ASSERT_NE(u(0, 0), u(0, 1));
  EXPECT_EQ(run.bits("lap"), over_inside(laplacian_of(u)));
  EXPECT_EQ(run.bits("laplap"), over_inside(laplacian_of(laplacian_of(u))));
  EXPECT_EQ(run.bits("skew"), over_inside([&](int i, int j) {
              return -4.0F * u(i, j) + u(i + 1, j + 1) + u(i + 1, j - 1) + u(i - 1, j + 1) +
                     u(i - 1, j - 1);
            }));
}

TEST(StencilExamples, HorizontalDiffusion) {
  const Compiled run = example("horizontal_diffusion");
  const auto u = with_halo(run.values<float>("u"));
  const auto coeff = run.values<float>("coeff");
  const auto lap = laplacian_of(u);
  std::array<int, 2> limited{};
  const auto flux = [&](int i, int j, int di, int dj) {
    const float free = lap(i, j) - lap(i + di, j + dj);
    const bool uphill = free * (u(i + di, j + dj) - u(i, j)) > 0;
    ++limited.at(uphill ? 1 : 0);
    return uphill ? 0.0F : free;
  };
  EXPECT_EQ(run.bits("out"), over_inside([&](int i, int j) {
              return u(i, j) - coeff[i * 7 + j] * (flux(i, j, 1, 0) - flux(i - 1, j, 1, 0) +
                                                   flux(i, j, 0, 1) - flux(i, j - 1, 0, 1));
            }));
  EXPECT_THAT(limited, testing::Each(testing::Gt(0))) << "the data must take both branches";
}

TEST(StencilExamples, Tridiagonal) {
  constexpr int kLevels = 5;
  const Compiled run = example("tridiagonal");
  const auto a = run.values<float>("a");
  const auto b = run.values<float>("b");
  const auto c = run.values<float>("c");
  const auto d = run.values<float>("d");
  const auto x = run.values<float>("x");
  ASSERT_EQ(x.size(), 3 * 7 * kLevels);
  for (int top = 0; top < std::ssize(x); top += kLevels) {
    std::array<float, kLevels + 1> p{};
    std::array<float, kLevels + 1> q{};
    for (int k = 0; k < kLevels; ++k) {
      const float inverse = 1.0F / (b[top + k] - a[top + k] * p[k]);
      p[k + 1] = c[top + k] * inverse;
      q[k + 1] = (d[top + k] - a[top + k] * q[k]) * inverse;
    }
    float below = 0;
    for (int k = kLevels - 1, at = top + k; k >= 0; --k, --at) {
      const float above = k == 0 ? 0 : x[at - 1];
      EXPECT_NEAR(a[at] * above + b[at] * x[at] + c[at] * below, d[at], 1e-5);
      below = q[k + 1] - p[k + 1] * below;
      EXPECT_EQ(to_bits(x[at]), to_bits(below));
    }
  }
}

TEST(StencilExamples, ColumnSums) {
  const Compiled run = example("column_sums");
  EXPECT_THAT(run.values<int>("forward"), ElementsAre(0, 1, 3, 6, 10, 15, 21));
  EXPECT_THAT(run.values<int>("backward"), ElementsAre(21, 21, 20, 18, 15, 11, 6));
  EXPECT_THAT(run.values<int>("partial"), ElementsAre(0, 0, 2, 5, 9, 14, 20));
}

TEST(StencilExamples, ToyMesh) {
  const Compiled run = example("toy_mesh");
  EXPECT_THAT(run.values<int>("sums"), ElementsAre(26, 27, 31, 29, 30, 34, 41, 42, 46));
  const auto weights = run.values<float>("weights");
  for (int v = 0; v < 9; ++v) {
    const std::array edges{v, 9 + (v + 6) % 9, v % 3 == 0 ? v + 2 : v - 1, 9 + v};
    float product = 0;
    for (int n = 0; n < 4; ++n) product += static_cast<float>(edges[n]) * weights[v * 4 + n];
    EXPECT_EQ(run.bits("products")[v], to_bits(product));
    EXPECT_EQ(run.values<int>("next_row")[v], (v + 3) % 9);
  }
}

TEST(StencilExamples, Nabla) {
  const Compiled run = example("nabla");
  const auto ends = run.values<int>("E2V");
  const auto edges = run.values<int>("V2E");
  const auto p = run.values<float>("p");
  for (const auto& [normal, out] : {std::pair{"sx", "dx"}, {"sy", "dy"}}) {
    for (int v = 0; v < 6; ++v) {
      float sum = 0;
      for (int n = 0; n < 3; ++n) {
        const int e = edges[v * 3 + n];
        if (e < 0) continue;
        const float z = run.values<float>(normal)[e] * (p[ends[2 * e]] + p[ends[2 * e + 1]]) / 2;
        sum += z * run.values<float>("sign")[v * 3 + n];
      }
      EXPECT_EQ(run.bits(out)[v], to_bits(sum * (1.0F / run.values<float>("volume")[v])));
    }
  }
}

TEST(StencilExamples, TheSuiteHoldsWhatTheyCompileTo) {
  const auto suite = source_folder() / "testsuite/conformance/week05/stencils";
  std::ptrdiff_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(examples())) {
    const auto compiled = suite / entry.path().filename().replace_extension(".uir");
    EXPECT_EQ(read_file(compiled), stencil::compile(Source("example", read_file(entry))))
        << "run: uir-oracle stencil " << entry.path() << " -o " << compiled;
    ++count;
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(suite), {}), count);
}

TEST(StencilCommand, WritesAProgramThatRuns) {
  const Workspace folder;
  folder.write("sums.py", read_file(examples() / "column_sums.py"));
  EXPECT_EQ(folder.shell("uir-oracle stencil sums.py | uir-oracle run -").exit, 0);
  EXPECT_EQ(folder.shell("sed s/20]/19]/ sums.py | uir-oracle stencil - | uir-oracle run -").exit,
            1);
  EXPECT_EQ(folder.shell("uir-oracle stencil sums.py -o sums.uir").out, "");
  EXPECT_THAT(folder.read("sums.uir"), testing::StartsWith("# render\n"));
}

TEST(StencilCommand, AFaultLosesNoFile) {
  const Workspace folder;
  folder.write("bad.py", "x = 1\ny = z\n");
  folder.write("old.uir", "kept");
  const ShellResult result = folder.shell("uir-oracle stencil bad.py -o old.uir");
  EXPECT_EQ(result.exit, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("bad.py:2:5"));
  EXPECT_EQ(folder.read("old.uir"), "kept");
  EXPECT_EQ(folder.shell("uir-oracle stencil bad.py -o ./bad.py").exit, 3);
}

}  // namespace
}  // namespace uir::test
