#include "grade/header.hpp"

#include <gmock/gmock.h>

namespace uir {
namespace {

Header header_of(const std::string& text) { return read_header(Source("t.uir", text)); }

TEST(Header, ReadsEachKind) {
  EXPECT_EQ(header_of("# expect: assert_fail\n").expect, Expectation::AssertFail);
  EXPECT_EQ(header_of("\xEF\xBB\xBF#expect:pass \r\n").kind, TestKind::Run);
  EXPECT_EQ(header_of("# simplify: max_ops=3").max_ops, 3);
  EXPECT_EQ(header_of("# cuda: invalid").expect, Expectation::Invalid);
  EXPECT_EQ(header_of("# cuda copy: 128").copy_bytes, 128);
  EXPECT_EQ(header_of("# cuda speed: 2").kind, TestKind::Cuda);
  const Header lab =
      header_of("# render check: slot 4 >= -0.9\n%a = add 1 2\n# time: 2.5\n# max_bytes: 99\n");
  EXPECT_EQ(lab.kind, TestKind::Render);
  EXPECT_EQ(lab.threshold.value().slot, 4);
  EXPECT_EQ(lab.threshold.value().least, -0.9);
  EXPECT_EQ(lab.seconds, 2.5);
  EXPECT_EQ(lab.max_bytes, 99);
}

TEST(Header, TellsProseFromSlips) {
  const Header header = header_of(
      "# expect: pass\n# render version of another test\n%a = add 1 2 # render\n# time: soon\n# "
      "speed: 0\n");
  EXPECT_EQ(header.kind, TestKind::Run);
  EXPECT_EQ(header.fault(), "");
  EXPECT_EQ(header.seconds, 10);
  EXPECT_THAT(header.malformed, testing::ElementsAre("# time: soon", "# speed: 0"));
  EXPECT_THAT(header_of("# expect: fail").fault(), testing::HasSubstr("only `# expect: fail`"));
  EXPECT_THAT(header_of("# render\n# cuda\n").fault(), testing::HasSubstr("both"));
}

}  // namespace
}  // namespace uir
