#include <gmock/gmock.h>

#include "small_files.hpp"

namespace uir::test {
namespace {

using testing::ElementsAre;

TEST(StencilFaults, AReadOutsideTheDomainIsBlamedOnItsLine) {
  EXPECT_EQ(fault_in("x = 1\nreturn u(K + 1)"), "read-outside-domain at 12");
  EXPECT_EQ(fault_in("unused = u(K - 1) * 2\nreturn u"), "read-outside-domain at 11");
  EXPECT_EQ(fault_in("return u(K - 2) if position[0] > 0 else 0"), "read-outside-domain at 11");
  EXPECT_EQ(fault_in("return u(K - 1) if u > 10 else 0"), "read-outside-domain at 11");
  EXPECT_EQ(fault_in("return u(K[u])"), "read-outside-domain at 11");
  EXPECT_EQ(fault_in("return next[...](u)(K[3])", kNext), "read-outside-domain at 13");
  EXPECT_EQ(fault_in("return scan(add, True, 0)(u)(K + 1)", kAdd), "read-outside-domain at 11");
  EXPECT_EQ(fault_in("return u(P(2))"), "read-outside-domain at 11");
  EXPECT_EQ(fault_in("return u(P(0))"), "missing-neighbor at 11");
  EXPECT_EQ(fault_in("return max(u(P))"), "missing-neighbor at 11");
}

TEST(StencilFaults, ANameMustBeAssignedOnEveryPath) {
  EXPECT_EQ(fault_in("if u > 0:\n    a = 1\nreturn a"), "maybe-unassigned at 13");
  EXPECT_EQ(fault_in("if True:\n    a = 1\nreturn a"), "maybe-unassigned at 13");
  EXPECT_EQ(fault_in("if u > 0:\n    a = 1\nif u > 0:\n    return a\nreturn 0"),
            "maybe-unassigned at 14");
  EXPECT_EQ(fault_in("if u > 0:\n    line = 1\nreturn line"), "maybe-unassigned at 13");
  EXPECT_EQ(fault_in("return u", "def never_called():\n    x = x + 1"), "maybe-unassigned at 13");
  EXPECT_EQ(fault_in("if u > 0:\n    a = 1\nelse:\n    return 0\nreturn a"), "none");
  EXPECT_EQ(fault_in("if u > 0:\n    return 1"), "missing-return at 10");
  EXPECT_EQ(fault_in("return v"), "undefined-name at 11");
}

TEST(StencilFaults, EachKindHasItsCode) {
  EXPECT_EQ(fault_in("return (u"), "syntax at 11");
  EXPECT_EQ(fault_in("return u − 1"), "bad-character at 11");
  EXPECT_EQ(fault_in("return 3000000000"), "syntax at 11");
  EXPECT_EQ(fault_in("x = 1\n\treturn x"), "syntax at 12");
  EXPECT_EQ(fault_in("x = u * 2\nreturn x(K + 1)"), "bad-shift at 12");
  EXPECT_EQ(fault_in("return u(I + 1)"), "bad-shift at 11");
  EXPECT_EQ(fault_in("return scan(add, True, 0)(u * 2)", kAdd), "bad-shift at 11");
  EXPECT_EQ(fault_in("return u(K - 1/2)"), "type-mismatch at 11");
  EXPECT_EQ(fault_in("return (u, u) if u > 10 else 1"), "type-mismatch at 11");
  EXPECT_EQ(fault_in("return u * 0.5"), "type-mismatch at 15");
  EXPECT_EQ(fault_in("return add(u)", kAdd), "bad-call at 11");
  EXPECT_EQ(fault_in("return u // 0"), "bad-arithmetic at 11");
  EXPECT_EQ(fault_in("return Field(line)"), "misplaced at 11");
  EXPECT_EQ(fault_in_file("# Old line ends\rx = 1\r"), "bad-character at 1");
  const std::string prelude(kPrelude);
  EXPECT_EQ(fault_in_file(prelude + "v = Field(line, [1, 2])"), "bad-declaration at 10");
  EXPECT_EQ(fault_in_file(prelude + "abs[IndexRange[K](0, 5)](1, out=out)"),
            "write-outside-domain at 10");
  EXPECT_EQ(fault_in_file(prelude), "misplaced at 9");
}

TEST(StencilLimits, LongIsFineAndDeepIsRefused) {
  std::string sum = "return u";
  for (int i = 0; i < 5000; ++i) sum += " + u";
  EXPECT_EQ(result_of(sum)[0], 50010);
  EXPECT_THROW(fault_in("return " + std::string(5000, '(') + "u" + std::string(5000, ')')),
               LimitExceeded);
  EXPECT_THROW(fault_in("return " + std::string(5000, '-') + "u"), LimitExceeded);
  std::string chains = "u";
  for (int outer = 0; outer < 90; ++outer) {
    chains = fmt::format("({})", chains);
    for (int link = 0; link < 90; ++link) chains += "()";
  }
  EXPECT_THROW(fault_in("return " + chains), LimitExceeded);
  EXPECT_THROW(fault_in("return op(u + 1)"), LimitExceeded);
  EXPECT_THROW(fault_in("return reduce(lambda t, i: (t,), range(5000), u)"), LimitExceeded);
}

TEST(StencilLimits, NestedLiftsDoNotTakeExponentialTime) {
  std::string body;
  for (int i = 0; i < 40; ++i) body += "u = keep[...](u)\n";
  EXPECT_THAT(result_of(body + "return u", "def keep(u):\n    return u + u - u"),
              ElementsAre(10, 20, 30, 40));
}

}  // namespace
}  // namespace uir::test
