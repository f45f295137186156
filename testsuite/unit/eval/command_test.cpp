#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/sha256.hpp"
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

TEST_F(EvalCommand, ChecksTheHashOfEachLargeFileAndWritesItBack) {
  constexpr int kFiles = 6;
  constexpr size_t kBytes = 300'000;
  const auto contents = [&](int file) { return std::string(kBytes, char('a' + file)); };
  std::string program;
  for (int file = 0; file < kFiles; ++file) {
    workspace_.write(fmt::format("f{}", file), contents(file));
    program += fmt::format(
        "%b{0} = buffer {1} dtype=i32 slot={0} url=f{0} sha256={2}\n"
        "%x{0} = load %b{0}\n%s{0} = store %b{0} %x{0}\n%r{0} = after %b{0} %s{0}\n",
        file, kBytes / 4, sha256(contents(file)));
  }
  workspace_.write("p.uir", program);
  ASSERT_EQ(eval("--out o --threads 3").exit, 0);
  for (int file = 0; file < kFiles; ++file) {
    EXPECT_TRUE(workspace_.read(fmt::format("o/{}.bin", file)) == contents(file)) << file;
  }

  for (const int file : {0, kFiles - 1}) {
    workspace_.write(fmt::format("f{}", file), contents(9));
    // An error in a statement that uses the buffer is passed over.
    for (const std::string& rest : {std::string(), fmt::format("%bad = add %x{} 1.0\n", file)}) {
      workspace_.write("p.uir", program + rest);
      const ShellResult result = eval("");
      EXPECT_EQ(result.exit, 2);
      EXPECT_THAT(result.err, HasSubstr(fmt::format("wrong hash: f{} has", file)));
      EXPECT_THAT(result.err, testing::Not(HasSubstr("%bad")));
    }
    workspace_.write(fmt::format("f{}", file), contents(file));
  }
}

}  // namespace
}  // namespace uir::test
