#include <thread>

#include "cc/loop_words.hpp"
#include "trial.hpp"

namespace uir::cc {
namespace {

using testing::HasSubstr;

TEST(LoopWords, AreWholeWordsOutsideCommentsAndLiterals) {
  const auto found = [](std::string_view source, bool allows_for = false) {
    const auto finding = find_loop_word(source, allows_for);
    return finding ? fmt::format("{}:{}", finding->code, finding->line) : "";
  };
  EXPECT_EQ(found("double form, do_it, _while, goto2; /* for\n do */ // goto"), "");
  EXPECT_EQ(found(R"(s = "while \" do"; c = 'do'; f##or)"), "");
  EXPECT_EQ(found("\"//\"\r\n'\"' for \""), "loop-for:2");
  EXPECT_EQ(found("#if 0\rdon't\rwhile'\n#endif"), "");
  EXPECT_EQ(found("#if 0\ndon't\nwhile\n#endif"), "loop-while:3");
  EXPECT_EQ(found("for (;;) /**/do", true), "loop-do:1");
  EXPECT_EQ(found("/*/ goto"), "");
}

TEST(Course, LeavesTheRestToTheStudentsHonour) {
  expect_correct(
      {.strict = false, .allows_loops = false},
      {kernel_of("L (int i = 0; i < 4; i++) o[i] = a[i];", "#define L f##or"),
       kernel_of("go(a, o, 4);",
                 "void go(int* a, int* o, int n) { if (n) { *o = *a; go(a + 1, o + 1, n - 1); } }"),
       copying(R"(printf("%d", *a); __asm__("nop");)", "#include <stdio.h>"),
       copying("volatile int stray = a[-1] + a[9];")});
}

TEST(Course, LinksAsASystemLinkerWould) {
  expect_correct(
      kCourse,
      {kernel_of(
           "o[0] = a[0]; o[1] = two; o[2] = cbrtf(a[2] * 9.0f); o[3] = (__int128)a[3] * *a / *a;",
           "#include <math.h>\nint two; __attribute__((constructor)) void set(void) { two = 2; }"),
       copying("if (absent) absent();", "__attribute__((weak)) void absent(void);"),
       copying("if (*a * 0) absent();", "void absent(void);")});
  expect_faults(kCourse,
                {{"", "compile no-kernel:0"},
                 {"static void kernel(void) {}", "compile no-kernel:0"},
                 {copying("", "int main(void) { return 0; }"), "compile duplicate-symbol:0"},
                 {copying("absent();", "void absent(void);"), "compile undefined-symbol:0"},
                 {copying("LLVMContextCreate();", "void LLVMContextCreate(void);"),
                  "compile undefined-symbol:0"},
                 {copying(R"(__asm__("no such instruction");)"), "compile c-error:0"}});
}

TEST(Course, QuotesClangsErrors) {
  const Trial trial(kernel_of("\n o[0] = missing;"), kCourse);
  EXPECT_EQ(trial.faults(), "compile c-error:3");
  EXPECT_EQ(trial.message(), "use of undeclared identifier 'missing'");
  EXPECT_THAT(trial.findings.at(0).detail, HasSubstr("kernel.c:3:9: error"));
}

TEST(Course, NamesEachTrapAndItsLine) {
  const auto on_line_3 = [](const std::string& statement) {
    return kernel_of("o[0] = a[0] + a[1];\n" + statement + "\n o[2] = a[2] + a[3];");
  };
  expect_faults(kCourse,
                {{on_line_3("o[1] = a[0] + 2147483647;"), "execute signed-overflow:3"},
                 {on_line_3("o[1] = a[1] * 2147483647;"), "execute signed-overflow:3"},
                 {on_line_3("o[1] = a[1] / (a[0] - 1);"), "execute bad-division:3"},
                 {on_line_3("o[1] = a[1] << (a[3] * 8);"), "execute bad-shift:3"},
                 {on_line_3("o[1] = a[1] * 1e20f;"), "execute float-cast-overflow:3"},
                 {on_line_3("int t[4] = {0}; o[1] = t[a[3]];"), "execute index-out-of-bounds:3"},
                 {on_line_3("o[1] = *(int*)((char*)a + *a);"), "execute bad-pointer:3"},
                 {on_line_3("o[1] = *(_Bool*)(a + 1);"), "execute bad-bool:3"},
                 {on_line_3("if (*a) __builtin_trap();"), "execute trap:3"},
                 {on_line_3("o[1] = a[*a << 30];"), "execute read-out-of-bounds:3"},
                 {on_line_3("*(int*)(long)(*a * 64) = 1;"), "execute wild-pointer:3"}});
}

TEST(Course, PrecompiledHeadersChangeNothing) {
  const std::string math = "// A comment.\n#include <math.h>\n#include <stdint.h>\n";
  for (int use = 0; use < 3; ++use) {
    expect_correct({},
                   {copying("*o = (int32_t)fmaxf(*a, NAN) + isnan(INFINITY) + lrintf(*a);", math),
                    copying("*o = M_PI;", "#define _GNU_SOURCE\n" + math)});
    expect_faults({}, {{copying("int t[2]; *o = t[*a] + M_PI;", math), "compile c-error:5"},
                       {copying("int32_t x;", "// \\\n#include <stdint.h>"), "compile c-error:3"},
                       {copying("rand();", "#include <stdlib.h>"), "calls outside-call:2"}});
  }
}

TEST(Course, GivesTheUsualStack) {
  expect_correct(kCourse, {copying("volatile char t[7 << 20]; t[*a] = 1;")});
  expect_faults(kCourse,
                {{copying("volatile char t[99 << 20]; t[*a] = 1;"), "execute stack-overflow:0"}});
}

TEST(Course, StartsEachRunAfresh) {
  Build build(kernel_of("static int calls; o[0] = ++calls + a[0];"), 2, {});
  for (const int32_t first : {10, 20}) {
    const std::vector buffers{integers(0, {first}), integers(1, {0})};
    EXPECT_EQ(values_of(build.run(buffers).buffers->back()), std::vector{first + 1});
  }
}

TEST(Course, TakesAnyNumberOfBuffers) {
  EXPECT_TRUE(Build("void kernel(void) {}", 0, {}).run({}).buffers);
  std::vector<Buffer> buffers;
  std::string parameters;
  for (int slot = 0; slot < 40; ++slot) {
    buffers.push_back(integers(slot, {slot}));
    parameters += fmt::format("{}int* b{}", slot == 0 ? "" : ", ", slot);
  }
  EXPECT_EQ(Trial("void kernel(" + parameters + ") { *b39 += *b20; }", {}, buffers).output,
            std::vector{59});
}

const std::string kParallel = kernel_of("int* both[] = {a, o}; uir_parallel_for(4, one, both);", R"(
    void uir_parallel_for(int, void (*)(int, void*), void*);
    static void inner(int i, void* c) { ((int*)c)[i] = 0; }
    static void one(int i, void* c) {
      static _Thread_local int mine[2];
      uir_parallel_for(2, inner, mine);
      mine[1] += ((int**)c)[0][i];
      ((int**)c)[1][i] = mine[1];
    })");

TEST(Course, SuppliesParallelFor) { expect_correct({}, {kParallel}); }

TEST(Speed, RunsIterationsAtOnce) {
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "there is one processor";
  expect_correct({.strict = false, .timed = true}, {copying("uir_parallel_for(2, meet, 0);", R"(
      void uir_parallel_for(int, void (*)(int, void*), void*);
      _Atomic int arrived;
      void meet(int i, void* c) { for (arrived++; arrived < 2;); })")});
}

TEST(Speed, HasNoSanitizerOrLoopRule) {
  expect_correct({.timed = true},
                 {kParallel, copying("while (0) {} volatile int wraps = *a + 2147483647;")});
  EXPECT_GT(Trial(kParallel, {.timed = true}).run.seconds, 0);
}

}  // namespace
}  // namespace uir::cc
