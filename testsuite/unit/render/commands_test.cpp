#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

class KernelCommands : public testing::Test {
 protected:
  KernelCommands() {
    workspace_.write("square.uir",
                     "%x = buffer 3 dtype=i32 slot=5 data=[1 -2 3]\n%l = load %x\n%q = mul %l %l\n"
                     "%s = store %x %q\n%x1 = after %x %s\n");
    workspace_.write("last.json", R"({"id":"last","dispatch":{"workgroup_size":[2,1,1]},
      "bindings":{"slots":[{"slot":0,"element_type":"U32","element_count":null,"memory_class":"Global","visibility":"ReadWrite","name":"o"}]},
      "body":{"ops":[{"kind":"LocalInvocationId","operands":[0],"result":0},
                     {"kind":"StoreGlobal","operands":[0,0,0],"result":null}]}})");
  }

  ShellResult oracle(const std::string& arguments) const {
    return workspace_.shell("uir-oracle " + arguments);
  }

  Workspace workspace_;
};

TEST_F(KernelCommands, RenderKeepsTheContract) {
  EXPECT_THAT(oracle("render square.uir").out, HasSubstr("void kernel(int32_t *restrict x) {"));
  for (const char* refused : {"render-cuda square.uir", "render last.json"}) {
    const ShellResult done = oracle(refused);
    EXPECT_EQ(done.exit, 2);
    EXPECT_THAT("\n" + done.err, HasSubstr("\ninvalid:"));
    EXPECT_EQ(done.out, "");
  }
}

TEST_F(KernelCommands, LowerCheckRunAndEmitFitTogether) {
  EXPECT_THAT(oracle("kernel lower square.uir").out, HasSubstr("StoreGlobal @x"));
  ASSERT_EQ(oracle("kernel lower --json square.uir > square.json").exit, 0);
  EXPECT_EQ(oracle("kernel check square.json").out, "square.json: valid\n");
  EXPECT_EQ(oracle("kernel run - < square.json").out, "x: I32[3] = [1 4 9]\n");
  EXPECT_EQ(oracle("kernel emit square.json").out, oracle("render square.uir").out);
  ASSERT_EQ(oracle("kernel run --input 'x=[2,0,-3]' --out first square.uir").exit, 0);
  EXPECT_THAT(oracle("kernel run --input 5=first/5.bin --json square.json").out,
              HasSubstr(R"("data":[16,0,81])"));
}

TEST_F(KernelCommands, EachOutcomeHasItsExitCode) {
  const auto expect = [&](const std::string& arguments, int exit, const std::string& message) {
    const ShellResult done = oracle("kernel " + arguments);
    EXPECT_EQ(done.exit, exit) << arguments;
    EXPECT_THAT(done.out + done.err, HasSubstr(message));
  };
  workspace_.write("cut.json", "{\"id\":");
  expect("run last.json", 0, "o: U32[2] = [0 1]");
  expect("run --grid 2 last.json", 1, "[data-race]");
  expect("run --input 'o=[7]' last.json", 1, "[out-of-range]");
  expect("check cut.json", 2, "invalid: cut.json: kernel: not JSON");
  expect("check --json cut.json", 2, R"({"verdict":"invalid","problems":[{"code":"malformed")");
  expect("run --grid 2,x last.json", 3, "--grid takes up to three counts");
  expect("run --input 'p=[1]' last.json", 3, "no parameter 'p'; it has: o");
  expect("run --input 'x=[1]' square.uir", 3, "'x' has 3 elements, but its input has 1");
  expect("emit last.json", 3, "cannot be printed as C");
  expect("emit --to cuda last.json", 0, "__global__ void kernel_last(uint32_t *o)");
}

}  // namespace
}  // namespace uir::test
