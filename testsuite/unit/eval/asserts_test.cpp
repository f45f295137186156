#include <gtest/gtest.h>

#include "programs.hpp"

namespace uir::test {
namespace {

std::string outcome(std::string_view text, const EvalOptions& options = {}) {
  const AssertsResult result = run_asserts(program_of(text), options);
  if (result.status == AssertsResult::Status::Passed) return "pass";
  return result.name + " " + result.diagnostic.code;
}

TEST(Asserts, StopAtTheFirstInFileOrder) {
  EXPECT_EQ(outcome("%q = div 1 0\n%a = assert 1 1\n%b = assert 1 2\n%c = assert %q 0"),
            "b assert-failed");
  EXPECT_EQ(outcome("%q = div 1 0\n%a = assert 1 1\n%b = assert %q 0\n%c = assert 1 2"),
            "b division-by-zero");
}

TEST(Asserts, ThatFailHideALaterOneThatIsPastTheLimits) {
  const std::string costly = "%x = expand 1 shape=[1000000]\n%n = reduce %x op=add\n";
  const EvalOptions options{.limits = Limits{.steps = 1000}};
  EXPECT_EQ(outcome(costly + "%a = assert 1 2\n%b = assert %n 0", options), "a assert-failed");
  EXPECT_THROW(outcome(costly + "%a = assert 1 1\n%b = assert %n 0", options), LimitExceeded);
}

TEST(Asserts, OverOneLoopRunItOnce) {
  std::string text = R"(
    %b = buffer 1000 dtype=i32 slot=0
    %i = range 1000
    %v = shrink %b %i shape=[]
    %s = store %v %i
    %e = end %s %i
    %r = after %b %e
  )";
  for (int k = 0; k < 1000; ++k) {
    text += fmt::format(
        "%v{0} = shrink %r {0} shape=[]\n%x{0} = load %v{0}\n%t{0} = assert %x{0} {1}\n", k,
        k == 990 || k == 995 ? 0 : k);
  }
  EXPECT_EQ(outcome(text, {.limits = Limits{.steps = 20'000}}), "t990 assert-failed");
}

TEST(Asserts, OnForkedVersionsDoNotSeeEachOther) {
  EXPECT_EQ(outcome(R"(
    %b  = buffer 3 dtype=i32 slot=0
    %o  = buffer 2 dtype=i32 slot=1
    %v  = shrink %b 0 shape=[]
    %s  = store %v 1
    %i  = range 2
    %ov = shrink %o %i shape=[]
    %so = store %ov %i
    %e  = end %s %so %i
    %left  = after %b %s
    %right = after %b %e
    %lv = shrink %left 1 shape=[]
    %ls = store %lv 2
    %l1 = after %left %ls
    %rv = shrink %right 2 shape=[]
    %rs = store %rv 3
    %r1 = after %right %rs
    %l  = load %l1
    %r  = load %r1
    %lw = stack 1 2 0
    %rw = stack 1 0 3
    %a  = assert %l %lw
    %c  = assert %r %rw)"),
            "pass");
}

TEST(Asserts, JudgePrivacyOnTheirOwnNodes) {
  // %a is private for %first, and shared for %second, which reads it after the loop.
  EXPECT_EQ(outcome(R"(
    %o  = buffer 2 dtype=i32 slot=0
    %a  = alloc 2 dtype=i32
    %k  = range 3
    %t  = range 2 axis=thread
    %av = shrink %a %t shape=[]
    %x  = load %av
    %y  = add %x %k
    %sa = store %av %y
    %ov = shrink %o %t shape=[]
    %so = store %ov %y
    %et = end %sa %so %t
    %e  = end %et %k
    %o1 = after %o %e
    %a1 = after %a %e
    %lo = load %o1
    %la = load %a1
    %wo = stack 2 2
    %wa = stack 3 3
    %first  = assert %lo %wo
    %second = assert %la %wa)"),
            "pass");
}

}  // namespace
}  // namespace uir::test
