#include <gmock/gmock.h>

#include "small_files.hpp"

namespace uir::test {
namespace {

using testing::ElementsAre;

TEST(StencilLanguage, ArithmeticIsPythons) {
  EXPECT_THAT(result_of("return (u - 25) // 4"), ElementsAre(-4, -2, 1, 3));
  EXPECT_THAT(result_of("return (u - 25) % 4"), ElementsAre(1, 3, 1, 3));
  EXPECT_THAT(result_of("return 7 % (u - 25)"), ElementsAre(-8, -3, 2, 7));
  EXPECT_THAT(result_of("return -u ** 2 + abs(25 - u)"), ElementsAre(-85, -395, -895, -1585));
  EXPECT_THAT(result_of("return int(u / 4) + (10 < u <= 30)"), ElementsAre(2, 6, 8, 10));
  EXPECT_THAT(result_of("return min(u, 25, 35) + max(u, 25)"), ElementsAre(35, 45, 55, 65));
  EXPECT_THAT(result_of("return min(u * 0 - 2147483647 - 1, 0) < 0"), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(result_of("x = u\nx += 1\nreturn x == 21 or not x != 41"), ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(result_of("return int(sqrt(u * u) + 0.5)"), ElementsAre(10, 20, 30, 40));
}

TEST(StencilLanguage, NanComparesFalse) {
  EXPECT_THAT(result_of("x = (u - 20) / (u - 20)\nreturn (x <= 2) + 2 * (x == x) + 4 * (x != x)"),
              ElementsAre(3, 4, 3, 3));
}

TEST(StencilLanguage, ABranchNotTakenCannotFail) {
  EXPECT_THAT(result_of("return 60 // (u - 20) if u != 20 else 7"), ElementsAre(-6, 7, 6, 3));
  EXPECT_THAT(result_of("if u == 20:\n    return 7\nreturn int(8 / (u - 20))"),
              ElementsAre(0, 7, 0, 0));
}

TEST(StencilLanguage, BranchesJoin) {
  EXPECT_THAT(result_of("a = 1\nif u > 25:\n    a, b = 2, 10\nelif u > 15:\n    return -1\n"
                        "else:\n    tmp = 20\n    b = tmp\nreturn a + b"),
              ElementsAre(21, -1, 12, 12));
  EXPECT_THAT(result_of("if u > 15:\n    if u < 35:\n        return 1\n    u = 2\nreturn u"),
              ElementsAre(10, 1, 1, 2));
  EXPECT_THAT(result_of("*_, (a, b) = 0, 0, (u, 1) if u > 25 else (2, u)\nreturn a - b"),
              ElementsAre(-8, -18, 29, 39));
}

TEST(StencilLanguage, AnIfsConditionStaysAndATernarysMoves) {
  constexpr std::string_view kHelpers =
      "def is_30(u):\n    return u == 30\ndef minus(u):\n    return -u";
  constexpr std::string_view kEnd = "\nreturn x(K + 1) if position[0] < 3 else 0";
  const std::string start = "c = is_30[...](u)\n";
  EXPECT_THAT(result_of(start + "x = u\nif c:\n    x = minus[...](u)" + kEnd.data(), kHelpers),
              ElementsAre(20, 30, -40, 0));
  EXPECT_THAT(result_of(start + "x = minus[...](u) if c else u" + kEnd.data(), kHelpers),
              ElementsAre(20, -30, 40, 0));
}

TEST(StencilLanguage, PositionsGuardAndIndex) {
  EXPECT_THAT(result_of("(k,) = position\nreturn u(K - 1) if k > 0 else 0"),
              ElementsAre(0, 10, 20, 30));
  EXPECT_THAT(result_of("return position[0] < 3 and u[K + 1] > 25"), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(result_of("return u[K[(position[0] + 1) % 4]]"), ElementsAre(20, 30, 40, 10));
  EXPECT_THAT(result_of("return u(K[max(0, min(u // 15, 3))])"), ElementsAre(10, 20, 30, 30));
  EXPECT_THAT(result_of("return u(Index[K](3)) + u[Position[K](0)]"), ElementsAre(50, 50, 50, 50));
  EXPECT_THAT(result_of("return next(u(K - 1), position=Position[K](2))", kNext),
              ElementsAre(30, 30, 30, 30));
}

TEST(StencilLanguage, FoldsSkipMissingNeighbors) {
  EXPECT_THAT(result_of("return sum(u(P))"), ElementsAre(20, 40, 20, 0));
  EXPECT_THAT(result_of("return len(u(P))"), ElementsAre(1, 2, 1, 0));
  EXPECT_THAT(result_of("return min(u(P), default=-1)"), ElementsAre(20, 10, 20, -1));
  EXPECT_THAT(result_of("return reduce(lambda a, x: a * 100 + x, u(P), 1)"),
              ElementsAre(120, 11030, 120, 1));
  EXPECT_THAT(result_of("return u(P, 1) if can_deref(u(P[1])) else 0"), ElementsAre(20, 30, 0, 0));
  EXPECT_THAT(result_of("x = u(K >> P(1) | P(1))\nreturn x if can_deref(x) else 0"),
              ElementsAre(30, 0, 0, 0));
  EXPECT_THAT(result_of("return sum(u[v] for v in neighbors(position[0], P, P))"),
              ElementsAre(40, 40, 40, 0));
  EXPECT_THAT(result_of("return sum(x for x in u(P) if x > 15)"), ElementsAre(20, 30, 20, 0));
}

TEST(StencilLanguage, ScansAreViews) {
  EXPECT_THAT(result_of("return scan(add, True, 0)(u)(K[3])", kAdd),
              ElementsAre(100, 100, 100, 100));
  EXPECT_THAT(
      result_of("s = scan(add, True, 0)(u)\nreturn s(K - 1) if position[0] > 0 else 0", kAdd),
      ElementsAre(0, 10, 30, 60));
  EXPECT_THAT(result_of("return scan(add, False, 0)(scan(add, True, 0)(u))", kAdd),
              ElementsAre(200, 190, 160, 100));
  EXPECT_THAT(result_of("return int(scan(lambda s, x: s / 2 + x, init=0)(u) * 4)"),
              ElementsAre(40, 100, 170, 245));
  EXPECT_THAT(result_of("return scan(lambda s, x: 0 if s is None else s + x(K - 1))(u)"),
              ElementsAre(0, 10, 30, 60));
  EXPECT_THAT(
      result_of("return sums(u)", "@gt.column_operator(init=1)\ndef sums(s, x):\n    return s + x"),
      ElementsAre(11, 31, 61, 101));
}

TEST(StencilLanguage, AScanIsWrittenOnceHoweverOftenItIsRead) {
  const Compiled run(
      with_body("s = scan(add, True, 0)(u)\nreturn s + s(K[0]) if u > 0 else s", kAdd));
  EXPECT_THAT(run.values<int>("out"), ElementsAre(20, 40, 70, 110));
  const std::string text = stencil::compile(
      Source("case.py", with_body("s = scan(add, True, 0)(u)\nreturn s + s(K[0])", kAdd)));
  EXPECT_EQ(text.find("= alloc"), text.rfind("= alloc"));
}

TEST(StencilLanguage, AProgramMayTakeItsOperatorsName) {
  const Compiled run(std::string(kPrelude) + R"(
import gt4py as gt

@gt.scan(forward=True, init=None)
@gt.local_operator
def down(state: Tuple[float, float], a: LocalView[], b : ...):
    """A docstring."""
    if state is None:
        return (a, b)
    x, y = state
    return (x + a, y * 2)

@gt.column_operator
def solve(a, b):
    x, y = down(a, b)
    return x - y

@gt.program(sequential_axis=K)
def solve(size, a, x) -> None:
    solve[IndexRange(K, 0, size)](a, 1, out=[x])

solve(3, u, out)
)");
  EXPECT_THAT(run.values<int>("out"), ElementsAre(9, 28, 56, 0));
}

TEST(StencilLanguage, ReadsSeeTheFieldAsItWasBeforeTheSweep) {
  const Compiled run(std::string(kPrelude) + R"(
(lambda u: u + u(K - 1))[IndexRange[K](1, 4)](u, out=u)
assert u == [10, 30, 50, 70]
(lambda a, b: (b + 1, a))[line](u, out, out=(u, out))
assert out == (lambda k: 10 + 20 * k)
)");
  EXPECT_THAT(run.values<int>("u"), ElementsAre(1, 1, 1, 1));
  EXPECT_EQ(run_asserts(run.program()).status, AssertsResult::Status::Passed);
}

TEST(StencilLanguage, FieldsMayLackDimensionsOrHoldTuples) {
  const Compiled run(std::string(kPrelude) + R"(
pairs = Field(IndexRange[I](5, 7), lambda i: (i, -i))
wide = Field(Domain[K, I]((0, 2), (5, 7)), dtype=int)
(lambda u, pair: u * pair[0] + pair(I[6])[1])[IndexRange[I](5, 7), IndexRange[K](0, 2)](u, pairs, out=wide)
)");
  EXPECT_THAT(run.values<int>("wide"), ElementsAre(44, 54, 94, 114));
}

TEST(StencilLanguage, AFileCompilesAlikeHoweverItIsSaved) {
  const std::string plain = with_body("if u > 20:  # ü\n    return (u +\n 1)\nreturn \\\n  u");
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : plain.substr(0, plain.size() - 1)) {
    saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
  }
  EXPECT_EQ(stencil::compile(Source("a", saved)), stencil::compile(Source("b", plain)));
}

}  // namespace
}  // namespace uir::test
