#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class EvalCommand : public testing::Test {
 protected:
  EvalCommand() {
    workspace_.write("p.uir", R"(
      %x    = buffer 2 dtype=f32 slot=3 data=[0.1 inf]
      %flag = buffer 2 dtype=bool slot=0 data=[true false]
      %i    = range 2
      %at   = shrink %x %i shape=[]
      %old  = load %at
      %new  = mul %old 2.0
      %put  = store %at %new
      %loop = end %put %i
      %done = after %x %loop
      %bad  = div 1 0
    )");
  }

  ShellResult eval(const std::string& arguments) const {
    return workspace_.shell("uir-oracle eval p.uir " + arguments);
  }

  Workspace workspace_;
};

TEST_F(EvalCommand, PrintsBuffersInSlotOrder) {
  EXPECT_EQ(eval("").out, "slot 0 %flag: bool[2] = [true false]\nslot 3 %x: f32[2] = [0.2 inf]\n");
}

TEST_F(EvalCommand, WritesRawFiles) {
  EXPECT_EQ(eval("--out deep/folder").exit, 0);
  EXPECT_EQ(workspace_.read("deep/folder/0.bin"), std::string("\1\0", 2));
  EXPECT_EQ(workspace_.read("deep/folder/3.bin"), std::string("\xCD\xCC\x4C\x3E\0\0\x80\x7F", 8));
  const ShellResult blocked = eval("--out p.uir");
  EXPECT_EQ(blocked.exit, 3);
  EXPECT_THAT(blocked.err, HasSubstr("cannot create p.uir"));
}

TEST_F(EvalCommand, PrintsAValueEachTimeItIsComputed) {
  EXPECT_EQ(eval("--print %old --print x").out,
            "%old: f32 = 0.1  at %i = 0\n%old: f32 = inf  at %i = 1\n%x: f32[2] = [0.1 inf]\n");
}

TEST_F(EvalCommand, TracesStores) {
  EXPECT_THAT(eval("--trace").out,
              StartsWith("%put: %x[0] = 0.2  at %i = 0\n%put: %x[1] = inf  at %i = 1\nslot 0"));
}

TEST_F(EvalCommand, PrintsJson) {
  EXPECT_THAT(
      eval("--json").out,
      HasSubstr(R"({"buffer":"x","dtype":"f32","elements":[0.2,"inf"],"shape":[2],"slot":3})"));
  EXPECT_THAT(eval("--json --trace").out, StartsWith(R"({"counters":{"i":0},"dtype":"f32",)"));
  EXPECT_THAT(eval("--json --print bad").out, HasSubstr(R"("code":"division-by-zero")"));
}

TEST_F(EvalCommand, KeepsRunTimeErrorsApartFromBadUsage) {
  const ShellResult invalid = eval("--print bad");
  EXPECT_EQ(invalid.exit, 2);
  EXPECT_THAT(invalid.err, HasSubstr("\ninvalid: "));
  for (const char* arguments : {"--print missing", "--print put", "--max-steps 3"}) {
    EXPECT_EQ(eval(arguments).exit, 3) << arguments;
  }
}

}  // namespace
}  // namespace uir::test
