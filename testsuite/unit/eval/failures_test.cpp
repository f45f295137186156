#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "programs.hpp"
#include "tunings.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_failure(std::string_view text, std::string_view code, std::string_view words) {
  const Program program = program_of(text);
  for (const Strategy& strategy : kStrategies) {
    const AssertsResult result = run_asserts(program, strategy.options());
    EXPECT_EQ(result.status, code == "assert-failed" ? AssertsResult::Status::Failed
                                                     : AssertsResult::Status::RunTimeError);
    EXPECT_EQ(result.diagnostic.code, code) << strategy.name;
    EXPECT_EQ(words_of(result.diagnostic), words) << strategy.name;
  }
}

TEST(Failures, NameTheOpAndItsOperand) {
  expect_failure("%z = add 1 -1\n%q = mod 7 %z\n%t = assert %q 0", "division-by-zero",
                 "%q divides by zero\n%z is 0");
  expect_failure("%q = shl 1 32\n%t = assert %q 0", "shift-count", "%q shifts by 32");
  expect_failure("%q = cast nan dtype=i32\n%t = assert %q 0", "cast-range", "%q casts nan to i32");
  expect_failure("%s = stack 1 2\n%q = index %s -1\n%t = assert %q 0", "index-range",
                 "%q takes index -1 on axis 0 of %s, which is i32[2]");
  expect_failure("%p = param 0 dtype=i32\n%t = assert %p 0", "unbound-param",
                 "%p is a param, and is needed outside any call");
}

TEST(Failures, CountInElementsThatNothingUses) {
  expect_failure(R"(
    %one = expand 1 shape=[50 60]
    %d   = pad %one pads=[0 1 0 0]
    %q   = div %d %d
    %y   = index %q 0 0
    %t   = assert %y 1)",
                 "division-by-zero", "%q divides by zero at index [50 0]\n%d is 0 at index [50 0]");
  expect_failure("%q = div 1 0\n%y = where true 1 %q\n%t = assert %y 1", "division-by-zero",
                 "%q divides by zero");
}

TEST(Failures, AreTheFirstInTheOrderOfTheLoops) {
  // A batch reaches %late's division before %early's.
  expect_failure(R"(
    %b     = buffer 5000 dtype=i32 slot=0
    %i     = range 5000
    %d1    = add %i -40
    %late  = div 1 %d1
    %d2    = add %i -35
    %early = div %late %d2
    %v     = shrink %b %i shape=[]
    %s     = store %v %early
    %e     = end %s %i
    %b1    = after %b %e
    %all   = load %b1
    %t     = assert %all %all)",
                 "division-by-zero", "%early divides by zero\n%d2 is 0\nin the iteration %i = 35");
}

TEST(Failures, ComeBeforeTheReadsThatTheyGuard) {
  expect_failure(R"(
    %b   = buffer 9000 dtype=i32 slot=0
    %o   = buffer 70 dtype=i32 slot=1
    %all = load %b
    %x   = reshape %all shape=[9 1000]
    %i   = range 70
    %k   = range 10
    %y   = index %x %i 0
    %z   = add %y %k
    %v   = shrink %o %i shape=[]
    %s   = store %v %z
    %ei  = end %s %i
    %e   = end %ei %k
    %o1  = after %o %e
    %got = load %o1
    %t   = assert %got %got)",
                 "index-range",
                 "%y takes index 9 on axis 0 of %x, which is i32[9 1000]\n%i is 9\n"
                 "in the iteration %k = 0, %i = 9");
}

TEST(Failures, NeverHappenInWhatDoesNotRun) {
  const Program program = program_of(R"(
    %unused = div 1 0
    %b   = buffer 1 dtype=i32 slot=0
    %i   = range 0
    %q   = div %i 0
    %v   = shrink %b 0 shape=[]
    %s   = store %v %q
    %e   = end %s %i
    %b1  = after %b %e
    %all = load %b1
    %t   = assert %all %all)");
  EXPECT_EQ(run_asserts(program).status, AssertsResult::Status::Passed);
  EXPECT_FALSE(final_buffers(program).error);
}

TEST(Failures, OfAnAssertShowBothSides) {
  expect_failure(R"(
    %a = stack 1.0 -0.0 nan 4.0
    %b = stack 1.0 0.0 nan 5.0
    %t = assert %a %b)",
                 "assert-failed",
                 "4.0 is not 5.0 at index [3]\n%a is [1.0 -0.0 nan 4.0]\n%b is [1.0 0.0 nan 5.0]\n"
                 "they differ in 1 of 4 elements");
}

TEST(Limits, RefuseBeforeTheWorkAndNameTheirOption) {
  const Program endless = program_of(R"(
    %b = buffer 1 dtype=i32 slot=0
    %i = range 2147483647
    %j = range 2147483647
    %k = range 2147483647
    %x = add %i %j
    %y = add %x %k
    %v = shrink %b 0 shape=[]
    %s = store %v %y
    %ek = end %s %k
    %ej = end %ek %j
    %ei = end %ej %i
    %r = after %b %ei)");
  EXPECT_THAT([&] { final_buffers(endless); },
              ThrowsMessage<LimitExceeded>(HasSubstr("--max-steps")));
  const Program vast = program_of("%b = buffer 2000000000 dtype=f32 slot=0");
  EXPECT_THAT([&] { final_buffers(vast); },
              ThrowsMessage<LimitExceeded>(HasSubstr("--max-memory")));
}

TEST(Limits, CountOnlyTheValuesThatAreStillNeeded) {
  std::string text = "%x0 = expand 1 shape=[10000]\n";
  for (int k = 0; k < 100; ++k) {
    text += fmt::format("%s{0} = stack %x{0} %x{0}\n%x{1} = reduce %s{0} op=max\n", k, k + 1);
  }
  text += "%y = reduce %x100 op=add";
  EXPECT_EQ(value_of(text, "y", {.limits = Limits{.memory = 200'000}}), "10000");
  EXPECT_THROW(value_of(text, "y", {.limits = Limits{.memory = 100'000}}), LimitExceeded);
}

}  // namespace
}  // namespace uir::test
