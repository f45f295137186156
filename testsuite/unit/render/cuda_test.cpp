#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agreement.hpp"
#include "base/files.hpp"
#include "cc/build.hpp"
#include "emit/render.hpp"
#include "eval/eval.hpp"
#include "kernel/run.hpp"
#include "lower/kernel_form.hpp"
#include "lower/lower.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string cuda_of(const Program& program) {
  expect_kernel_agrees(program);
  return render_cuda(program).value_or("refused");
}

/// Each thread fills its cell of shared memory, then reads that of thread `source`.
Program two_phases(std::string_view source) {
  return program_from(fmt::format(R"(
    %o = buffer 8 dtype=f32 slot=0
    %sh = alloc 4 dtype=f32
    %b = range 2 axis=global
    %t = range 4 axis=local
    %n = add %t %b
    %f = cast %n dtype=f32
    %root = sqrt %f
    %mine = shrink %sh %t shape=[]
    %s1 = store %mine %root
    %e1 = end %s1 %t
    %sh1 = after %sh %e1
    %u = range 4 axis=local
    %mirror = sub 3 %u
    %other = shrink %sh1 {} shape=[]
    %x = load %other
    %base = mul %b 4
    %at = add %base %u
    %cell = shrink %o %at shape=[]
    %s2 = store %cell %x
    %e2 = end %s2 %u
    %eb = end %e2 %b
    %o1 = after %o %eb)",
                                  source));
}

/// Every thread reads a cell between phases, and the next phase overwrites it.
Program read_between_phases() {
  return program_from(R"(
    %o = buffer 4 dtype=i32 slot=0
    %sh = alloc 4 dtype=i32
    %b = range 1 axis=global
    %t = range 4 axis=local
    %n = add %t %b
    %mine = shrink %sh %t shape=[]
    %s1 = store %mine %n
    %e1 = end %s1 %t
    %sh1 = after %sh %e1
    %last = shrink %sh1 3 shape=[]
    %x = load %last
    %y = add %x %b
    %u = range 4 axis=local
    %again = shrink %sh1 %u shape=[]
    %s2 = store %again %y
    %base = mul %b 4
    %at = add %base %u
    %cell = shrink %o %at shape=[]
    %s3 = store %cell %y
    %e2 = end %s2 %s3 %u
    %eb = end %e2 %b
    %o1 = after %o %eb)");
}

Program sharded() {
  return program_from(R"(
    %x = buffer 8 [1 2 3 4 5 6 7 8] dtype=i32 slot=0
    %w = buffer 4 [9 8 7 6] dtype=i32 slot=1
    %o = buffer 10 dtype=i32 slot=2
    %d = range 2 axis=device
    %pass = range 2 axis=upcast
    %b = range 1 axis=global
    %t = range 4 axis=local
    %first = mul %d 4
    %block = mul %b 4
    %own = add %block %t
    %at = add %first %own
    %xv = shrink %x %at []
    %wv = shrink %w %t []
    %ov = shrink %o %at []
    %xe = load %xv
    %we = load %wv
    %oe = load %ov
    %p = mul %xe %we
    %q = add %p %pass
    %r = add %q %oe
    %s = store %ov %r
    %et = end %s %t
    %eb = end %et %b
    %ep = end %eb %pass
    %ed = end %ep %d
    %o1 = after %o %ed)",
                      Dialect::Official);
}

Program tiles() {
  return program_from(read_file(source_folder() / "testsuite/unit/render/golden/tiles.uir"));
}

std::vector<Program> samples() {
  return {two_phases("%mirror"), two_phases("%u"), read_between_phases(), sharded(), tiles()};
}

TEST(RenderCuda, PhasesShareMemoryAcrossBarriers) {
  const std::string cuda = cuda_of(two_phases("%mirror"));
  EXPECT_THAT(cuda, HasSubstr("__shared__ __align__(32) float sh[4];"));
  EXPECT_THAT(cuda, HasSubstr("UIR_LAUNCH(kernel_b, 2, 4, o);"));
  EXPECT_EQ(occurrences(cuda, "__syncthreads();"), 3);
}

TEST(RenderCuda, MemoryThatNoThreadSharesIsEachThreadsOwn) {
  const std::string cuda = cuda_of(two_phases("%u"));
  EXPECT_THAT(cuda, HasSubstr("float sh[1] = {0};"));
  EXPECT_THAT(cuda, Not(HasSubstr("__shared__")));
}

TEST(RenderCuda, EveryBarrierBetweenPhasesIsNeeded) {
  const kernel::Kernel whole = lower(read_between_phases());
  expect_kernel_agrees(read_between_phases());
  for (const int dropped : {0, 1}) {
    kernel::Kernel kernel = whole;
    int seen = 0;
    std::erase_if(kernel.body.child_bodies[0].ops, [&](const kernel::Op& op) {
      return op.kind == kernel::Kind::Barrier && seen++ == dropped;
    });
    ASSERT_EQ(seen, 3);
    const kernel::RunResult result = kernel::run(kernel);
    ASSERT_FALSE(result.problems.empty());
    EXPECT_EQ(result.problems.front().code, "data-race");
  }
}

TEST(RenderCuda, DevicesGetSlicesWhereTheyCan) {
  const std::string cuda = cuda_of(sharded());
  EXPECT_THAT(cuda, HasSubstr("UIR_COPY(d, x_on[d], 0, x + d * 4, 16);"));
  EXPECT_THAT(cuda, HasSubstr("UIR_COPY(d, w_on[d], 0, w, 16);"));
  EXPECT_THAT(cuda, HasSubstr("UIR_COPY(0, o + d * 4, d, o_on[d], 16);"));
  EXPECT_EQ(occurrences(cuda, "UIR_COPY"), 4);
  EXPECT_EQ(occurrences(cuda, "UIR_LAUNCH"), 2);
}

TEST(RenderCuda, SaysWhatIsOutsideKernelForm) {
  const auto fault = [](std::string_view around, std::string_view value) {
    const auto found = outside_kernel_form(program_from(fmt::format(R"(
      %o = buffer 2 dtype=i32 slot=0
      %spare = alloc 2 dtype=i32
      %r = range 1 axis={}
      %b = range 1 axis=global
      %t = range 2 axis=local
      %base = mul %b 2
      %at = add %base %t
      %cell = shrink %o %at shape=[]
      %x = {}
      %y = where true %x %at
      %z = add %y %r
      %s = store %cell %z
      %et = end %s %t
      %eb = end %et %b
      %er = end %eb %r
      %o1 = after %o %er)",
                                                                    around, value)));
    return found ? fmt::format("{}: {}", found->at.line, found->message) : "";
  };
  EXPECT_EQ(fault("upcast", "const 1"), "");
  EXPECT_EQ(fault("loop", "const 1"), "4: %r is a loop outside every kernel");
  EXPECT_THAT(fault("upcast", "add 1 2"), HasSubstr("10: %x lies outside every kernel"));
}

TEST(RenderCuda, TheEmulatorGivesTheEvaluatorsBits) {
  for (const Program& program : samples()) {
    const std::vector<Buffer> buffers = program.initial_buffers();
    cc::Build build(cuda_of(program), buffers.size(),
                    {.language = cc::Language::Cuda, .require_sandbox = false, .seconds = 60});
    ASSERT_TRUE(build.built());
    EXPECT_TRUE(build.run(buffers).buffers == final_buffers(program).buffers);
  }
}

TEST(RenderCuda, NvccCompilesIt) {
  const Workspace workspace;
  if (workspace.shell("command -v nvcc").exit != 0) GTEST_SKIP() << "nvcc is not installed";
  std::string text = R"(#include <mma.h>
#include <stdbool.h>
#include <stdint.h>
using namespace nvcuda;
#define UIR_LAUNCH(function, grid, block, ...) function<<<grid, block>>>(__VA_ARGS__)
void *UIR_ALLOC(int device, size_t bytes);
void UIR_COPY(int to_device, void *to, int from_device, const void *from, size_t bytes);
void UIR_DEVICE(int device), UIR_SYNC(), UIR_FREE(int device, void *pointer);
)";
  for (int n = 0; const Program& program : samples()) {
    text += fmt::format("namespace k{} {{\n{}}}\n", n++, cuda_of(program));
  }
  workspace.write("all.cu", text);
  const ShellResult done = workspace.shell("nvcc -c -arch=sm_80 -fmad=false -prec-div=true all.cu");
  EXPECT_EQ(done.exit, 0) << done.err;
}

}  // namespace
}  // namespace uir::test
