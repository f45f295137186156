#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agreement.hpp"
#include "base/files.hpp"
#include "emit/render.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string checked_c(std::string text, Dialect dialect = Dialect::Draft) {
  const Program program = program_from(std::move(text), dialect);
  expect_kernel_agrees(program);
  return expect_c_agrees(program);
}

TEST(RenderC, KeepsNamesAndHoists) {
  EXPECT_THAT(checked_c(R"(
    %grid = buffer 12 dtype=i32 slot=4
    %row = range 3
    %col = range 4
    %base = mul %row 4
    %at = add %base %col
    %cell = shrink %grid %at shape=[]
    %s = store %cell %base
    %e1 = end %s %col
    %e2 = end %e1 %row
    %done = after %grid %e2)"),
              HasSubstr(R"(void kernel(int32_t *restrict grid) {
  for (int32_t row = 0; row < 3; row++) {
    const int32_t base = row * 4;
    for (int32_t col = 0; col < 4; col++) {
      const int32_t at = base + col;
      grid[at] = base;
)"));
}

TEST(RenderC, NamesThatCForbidsAreChanged) {
  std::string text =
      "%kernel = buffer 1 dtype=i32 slot=0 data=[2147483647]\n%v = shrink %kernel 0 shape=[]\n%t = "
      "load %v\n";
  std::string previous = "t";
  for (const char* name : {"for", "do", "while", "goto", "7up", "_Bool", "__LINE__", "add_i32",
                           "INT32_MIN", "int32_t", "true", "t_2", "for_"}) {
    text += fmt::format("%{} = add %{} -2147483648\n", name, std::exchange(previous, name));
  }
  const std::string c = checked_c(text + "%s = store %v %for_\n%k1 = after %kernel %s");
  EXPECT_THAT(c, Not(testing::ContainsRegex("\\b(for|do|while|goto)\\b")));
}

TEST(RenderC, AProgramThatAllowsNoLoopsGetsNone) {
  const std::string c = checked_c(R"(
    %b = buffer 6 dtype=i32 slot=0 data=[2 4 6 8 10 1]
    %big = alloc 4000000 dtype=i32
    %low = shrink %b 0 shape=[5]
    %high = shrink %b 1 shape=[5]
    %old = load %low
    %s = store %high %old
    %b1 = after %b %s
    %last = shrink %b 5 shape=[]
    %k = load %last
    %picked = index %old %k
    %far = shrink %big 3999999 shape=[]
    %zero = load %far
    %pair = stack %picked %zero
    %front = shrink %b1 0 shape=[2]
    %s2 = store %front %pair
    %b2 = after %b1 %s2)");
  EXPECT_THAT(c, Not(HasSubstr("for")));
}

TEST(RenderC, AValueOutlivesTheOverwritingOfItsBuffer) {
  checked_c(R"(
    %b = buffer 3 dtype=i32 slot=0 data=[1 2 3]
    %old = load %b
    %twice = add %old %old
    %i = range 3
    %cell = shrink %b %i shape=[]
    %back = sub 2 %i
    %x = index %twice %back
    %s = store %cell %x
    %e = end %s %i
    %b1 = after %b %e
    %new = load %b1
    %sum = add %new %old
    %s2 = store %b1 %sum
    %b2 = after %b1 %s2)");
}

TEST(RenderC, ClampsBeforeItMasks) {
  EXPECT_THAT(checked_c(R"(
    %x = buffer 2 dtype=f32 slot=0 data=[1.5 -0.0]
    %o = buffer 5 dtype=f32 slot=1
    %l = load %x
    %p = pad %l pads=[1 2]
    %s = store %o %p
    %o1 = after %o %s)"),
              HasSubstr("x[min_i32(max_i32(t, 0), 1)] : 0.0f"));
}

TEST(RenderC, EdgeValuesHaveNoUndefinedBehaviour) {
  for (const Dialect dialect : {Dialect::Draft, Dialect::Official}) {
    const bool draft = dialect == Dialect::Draft;
    std::string text = draft ? "%a = buffer 4 dtype=i32 slot=0 data=[-2147483648 -7 2147483647 "
                               "7]\n%b = buffer 4 dtype=i32 slot=1 data=[-1 2 31 -2]\n"
                             : "%a = buffer 4 [-2147483648 -7 2147483647 7] dtype=i32 slot=0\n%b = "
                               "buffer 4 [-1 2 0 -2] dtype=i32 slot=1\n";
    text +=
        "%x = load %a\n%y = load %b\n%count = relu %y\n%f = bitcast %y dtype=f32\n%g = cast %x "
        "dtype=f32\n%h = max %f %g\n";
    std::vector<std::string> results{"add %x %y", "mul %x %y",     "div %x %y",
                                     "mod %x %y", "shl %x %count", "bitcast %h dtype=i32"};
    if (!draft) results.insert(results.end(), {"shl %x %y", "cast %h dtype=i32"});
    for (size_t k = 0; k < results.size(); ++k) {
      text += fmt::format(
          "%r{0} = {1}\n%o{0} = buffer 4 dtype=i32 slot={2}\n%s{0} = store %o{0} %r{0}\n%d{0} = "
          "after %o{0} %s{0}\n",
          k, results[k], k + 2);
    }
    checked_c(text, dialect);
  }
}

TEST(RenderC, MathFunctionsNeedNoLibrary) {
  std::string text =
      "%b = buffer 10 dtype=f32 slot=0 data=[nan inf -inf -0.0 1e-45 -3.5 0.7 127.9 -149.5 "
      "3e38]\n%x = load %b\n";
  for (int slot = 1; const char* op : {"exp2", "log2", "sqrt", "sin", "floor"}) {
    text += fmt::format(
        "%r{0} = {0} %x\n%o{0} = buffer 10 dtype=f32 slot={1}\n%s{0} = store %o{0} %r{0}\n%d{0} = "
        "after %o{0} %s{0}\n",
        op, slot++);
  }
  EXPECT_EQ(occurrences(checked_c(text), "#include"), 2);
}

TEST(RenderC, ASumOfNegativeZerosKeepsItsSign) {
  checked_c(R"(
    %b = buffer 2 dtype=f32 slot=0 data=[-0.0 -0.0]
    %l = load %b
    %sum = reduce %l op=add
    %v = shrink %b 0 shape=[]
    %s = store %v %sum
    %b1 = after %b %s)");
}

TEST(RenderC, NothingThatCanFailLeavesALoopThatMayNotRun) {
  checked_c(R"(
    %b = buffer 1 dtype=i32 slot=0
    %v = shrink %b 0 shape=[]
    %zero = load %v
    %i = range %zero
    %none = mul %i 0
    %divisor = add %none %zero
    %q = div 1 %divisor
    %s = store %v %q
    %e = end %s %i
    %b1 = after %b %e)");
}

std::string threads_with_alloc(int size) {
  return fmt::format(R"(
    %o = buffer 6 dtype=i32 slot=0 data=[1 2 3 4 5 6]
    %mine = alloc {} dtype=i32
    %pass = range 2
    %r = range 3 axis=thread
    %u = range 2 axis=upcast
    %m = shrink %mine 1 shape=[]
    %sum = load %m
    %step = add %u %pass
    %two = mul %r 2
    %more = add %step %two
    %next = add %sum %more
    %s = store %m %next
    %eu = end %s %u
    %mine1 = after %mine %eu
    %m1 = shrink %mine1 1 shape=[]
    %total = load %m1
    %at = add %two %pass
    %cell = shrink %o %at shape=[]
    %s2 = store %cell %total
    %er = end %s2 %r
    %ep = end %er %pass
    %o1 = after %o %ep)",
                     size);
}

TEST(RenderC, AThreadLoopBecomesAFunctionWithItsOwnAllocs) {
  const std::string c = checked_c(threads_with_alloc(2));
  EXPECT_THAT(c, HasSubstr("uir_parallel_for(3, body_r, &(struct body_r){o, pass});"));
  EXPECT_LT(c.find("int32_t mine[2] = {0};"), c.find("void kernel"));
  EXPECT_EQ(occurrences(c, "for (int32_t"), 1);
}

TEST(RenderC, AHugePrivateAllocStaysOffTheStack) {
  EXPECT_THAT(checked_c(threads_with_alloc(1'000'000)), HasSubstr("static int32_t mine[1000000];"));
}

TEST(RenderC, UnrollingHasABudget) {
  std::string text = "%o = buffer 1 dtype=i32 slot=0\n%v = shrink %o 0 shape=[]\n%x0 = load %v\n";
  std::string ends = "%e8 = store %v %x8\n";
  for (int k = 0; k < 8; ++k) {
    text += fmt::format("%u{0} = range 32 axis=upcast\n%x{1} = xor %x{0} %u{0}\n", k, k + 1);
    ends += fmt::format("%e{0} = end %e{1} %u{0}\n", 7 - k, 8 - k);
  }
  EXPECT_LT(render_c(program_from(text + ends + "%o1 = after %o %e0")).size(), 500'000);
}

TEST(RenderC, TheStepsOfALongRunShareTheirFunctions) {
  const auto run_of = [](int steps) {
    std::string text = R"(
      %data = alloc 20000 dtype=i32
      %n = range 20000
      %cell = shrink %data %n shape=[]
      %fill = store %cell %n
      %filled = end %fill %n
      %ready = after %data %filled
      %w = buffer 300 dtype=i32 slot=0
      %w0 = load %w
    )";
    for (int k = 0; k < steps; ++k) {
      text += fmt::format(R"(
        %batch{0} = shrink %ready {2} shape=[300]
        %x{0} = load %batch{0}
        %error{0} = xor %x{0} %w{0}
        %loss{0} = reduce %error{0} op=add
        %push{0} = expand %loss{0} shape=[300]
        %next{0} = add %error{0} %push{0}
        %w{1} = stage %next{0}
      )",
                          k, k + 1, 300 * k);
    }
    return checked_c(text + fmt::format("%s = store %w %w{}\n%done = after %w %s", steps));
  };
  const size_t functions = occurrences(run_of(5), "noinline");
  EXPECT_GE(functions, 3);
  EXPECT_EQ(occurrences(run_of(50), "noinline"), functions);
}

/// A change here changes the grades of speed tests: the files are not meant to be regenerated.
TEST(RenderC, TheMaximumOfUnlikeZerosSurvivesOptimization) {
  const Workspace workspace;
  for (const char* operands : {"-0.0 %x", "%x -0.0", "0.0 %x", "%x 0.0"}) {
    workspace.write("max.uir",
                    fmt::format("%b = buffer 1 dtype=f32 slot=0\n%at = shrink %b 0 shape=[]\n%x = "
                                "load %at\n%m = max {}\n%s = store %at %m\n%done = after %b %s\n",
                                operands));
    const ShellResult checked = workspace.shell("uir-oracle check max.uir");
    EXPECT_EQ(checked.exit, 0) << checked.out;
  }
}

TEST(RenderReference, IsFrozen) {
  int count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(source_folder() / "testsuite/unit/render/golden")) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".uir") continue;
    const Program program = program_from(read_file(path));
    EXPECT_EQ(render_reference(program), read_file(path.replace_extension(".c"))) << path;
    expect_kernel_agrees(program, true);
    expect_c_agrees(program);
    ++count;
  }
  EXPECT_EQ(count, 6);
}

}  // namespace
}  // namespace uir::test
