#include "trial.hpp"

namespace uir::cc {
namespace {

TEST(Strict, SeesLoopsAsTheCompilerDoes) {
  expect_faults({.allows_loops = false},
                {{copying("L (;0;);", "#define L f##or"), "loops loop-for:2"},
                 {copying("\nwh\\\nile (0);"), "loops loop-while:3"},
                 {copying("go?\?/\nto end; end:"), "loops loop-goto:2"},
                 {copying("J(wh, ile) (0);", "# 1 \"/usr/include/math.h\" 3\n#define J(x, y) x##y"),
                  "loops loop-while:3"},
                 {copying("while (0);"), "loops loop-while:2"}});
  expect_faults({},
                {{copying("L (;0;);", "#define L f##or"), ""},
                 {copying("D {} W (0);", "#define D d##o\n#define W w##hile"), "loops loop-do:3"}});
}

TEST(Strict, FindsRecursion) {
  const Trial mutual(copying("", "void g(void);\nvoid f(void) { g(); }\nvoid g(void) { f(); }"));
  EXPECT_EQ(mutual.faults(), "recursion recursion:3");
  EXPECT_EQ(mutual.message(), "`f` calls itself through `g`");
  expect_faults(
      {},
      {{copying("if (!*a) kernel(a, o);"), "recursion recursion:2"},
       {copying("go(go, 2);",
                "void go(void* self, int n) { if (n) ((void (*)(void*, int))self)(self, n - 1); }"),
        "recursion recursion:1"},
       {copying("go(0, 0);",
                "void uir_parallel_for(int, void (*)(int, void*), void*);\nvoid go(int n, void* c) "
                "{ uir_parallel_for(n, go, c); }"),
        "recursion recursion:2"},
       {copying("", "void go(int* n) { if (*n) { int m __attribute__((cleanup(go))) = *n - 1; } }"),
        "recursion recursion:1"},
       {copying("go(2);",
                "void same(int) __attribute__((alias(\"go\")));\nvoid go(int n) { if (n) same(n - "
                "1); }"),
        "recursion recursion:2"}});
}

TEST(Strict, FindsWhatIsOutsideTheFile) {
  expect_faults(
      {},
      {{copying("free(malloc(4));", "#include <stdlib.h>"),
        "calls outside-call:2, calls outside-call:2"},
       {copying("if (0) putchar(1);", "#include <stdio.h>"), "calls outside-call:2"},
       {copying("__builtin_printf(\"\");"), "calls outside-call:2"},
       {copying("p();", "int rand(void); int (*p)(void) = rand;"), "calls outside-call:1"},
       {copying("*o = !environ;", "extern char** environ;"), "calls outside-call:2"},
       {copying("cosf();", "static int cosf(void) __attribute__((weakref(\"rand\")));"),
        "calls outside-call:2"},
       {copying("int f(void); f();", "#pragma redefine_extname f rand"), "calls outside-call:2"},
       {copying("void* b[5]; if (!__builtin_setjmp(b)) *o = 1;"), "calls outside-call:2"},
       {copying("", "__asm__(\"nop\");"), "calls inline-assembly:1"},
       {copying("", "__attribute__((section(\".text\"))) const char code[] = {1};"),
        "calls inline-assembly:1"}});
}

TEST(Strict, HoldsEachAccessAgainstItsOwnObject) {
  const Trial masked(copying("\nint v = a[a[3] * 2]; *o = *a ? 0 : v;"));
  EXPECT_EQ(masked.faults(), "bounds read-out-of-bounds:3");
  EXPECT_EQ(masked.message(), "a read of element 8 of buffer 0, which has 4");
  EXPECT_EQ(Trial(copying("{ int t[1] = {0}; *o = *t; } int t[2] = {0}; *o = get(t, a[1]);",
                          "__attribute__((noinline)) int get(int* p, int i) { return p[i]; }"))
                .message(),
            "a read of element 2 of `t`, which has 2");
  expect_faults(
      {},
      {{copying("(void)a[-1];"), "bounds read-out-of-bounds:2"},
       {copying("(void)a[1000];"), "bounds read-out-of-bounds:2"},
       {copying("o[4] = 0;"), "bounds write-out-of-bounds:2"},
       {copying("(void)p[*a + 1];", "static int t[2], u[9], *p = t;"),
        "bounds read-out-of-bounds:2"},
       {copying("int t[a[1]]; (void)*(t + 2);"), "bounds read-out-of-bounds:2"},
       {copying("struct { int* p; } s = {a}; (void)s.p[4];"), "bounds read-out-of-bounds:2"},
       {copying("int t[5]; memcpy(t, a, 20);", "#include <string.h>"),
        "bounds read-out-of-bounds:2"},
       {copying("memset(o + 1, 0, 16);", "#include <string.h>"), "bounds write-out-of-bounds:2"},
       {copying("(void)*gone();", "int* gone(void) { int t[1] = {0}; return t; }"),
        "bounds read-out-of-bounds:2"}});
}

TEST(Strict, KeepsWatchingAKernelWhoseAccessesFollowItsData) {
  Build build(kernel_of("(void)a[*o];"), 2, {});
  const auto findings_at = [&](int32_t index) {
    return build.run(std::vector{integers(0, kCopied), integers(1, {index})}).findings.size();
  };
  for (const int32_t index : {0, 0, 0, 1, 0, 0, 0, 0}) EXPECT_EQ(findings_at(index), 0);
  EXPECT_EQ(findings_at(4), 2);  // `bounds` fails, and so `uninitialized` is skipped.
}

TEST(Strict, FindsResultsThatDependOnUnwrittenMemory) {
  const Trial two(
      kernel_of("int idle[2], sum[2];\n(void)idle[*a];\nsum[*a] += a[1];\n*o = sum[1];"));
  EXPECT_EQ(two.faults(), "uninitialized unwritten-memory:4");
  EXPECT_EQ(
      two.message(),
      "`sum` is read before it is written, and buffer 1[0] depends on what happens to be there");
  const std::string fault = "uninitialized unwritten-memory:2";
  expect_faults(
      {},
      {{kernel_of("unsigned s; for (int i = 0; i < 4; i++) s += a[i]; *o = s;"), fault},
       {kernel_of("int m; for (int i = 0; i < 4; i++) m = a[i] > m ? a[i] : m; *o = m;"), fault},
       {kernel_of("float m[1]; *o = *m < -1;"), fault},
       {kernel_of("for (int i = 0; i < 2; i++) { int t[2]; if (!i) t[*a] = 7; o[i] = t[1]; }"),
        fault},
       {kernel_of("int t[4]; *t = 1; __builtin_memcpy(o, t, 16);"), fault},
       {kernel_of("int t[*a]; *o = *t;"), fault},
       {kernel_of("*o = f(*a);", "int f(int x) { if (!x) return 1; }"),
        "uninitialized unwritten-memory:1"}});
}

TEST(Strict, FindsRacesThatChangeTheResult) {
  const auto parallel = [](const std::string& body) {
    return kernel_of(
        "int* both[] = {a, o}; uir_parallel_for(4, one, both); uir_parallel_for(4, one, both);",
        "void uir_parallel_for(int, void (*)(int, void*), void*);\n"
        "void one(int i, void* c) { int *a = ((int**)c)[0], *o = ((int**)c)[1]; " +
            body + " }");
  };
  expect_faults({}, {{parallel("static int t[1]; *t = a[i]; o[i] = *t;"), "execute race:2"},
                     {parallel("*o += a[i];"), "execute race:2"}});
  expect_correct({}, {parallel("int t[1]; *t = a[i]; o[i] = *t;"),
                      parallel("static int t[4]; __builtin_memcpy(t, a, 16); o[i] = t[i];"),
                      parallel("static int calls; calls++; o[i] = a[i];"),
                      parallel("static int lock, t; for (; __sync_lock_test_and_set(&lock, 1);); t "
                               "= a[i]; o[i] = t; __sync_lock_release(&lock);")});
}

TEST(Strict, PassesKernelsThatAreOddButCorrect) {
  const std::string headers =
      "#include <math.h>\n#include <stdarg.h>\n#include <stdint.h>\n#include <stdlib.h>\n#include "
      "<string.h>\n";
  expect_correct(
      {},
      {
          // Unwritten memory that is read and then discarded.
          copying("int t[2]; _Bool b[2]; float f[2]; int v = t[*a] * 5 + 9; if (b[*a]) v = "
                  "(int)f[*a]; *o = v;"),
          kernel_of("int t[8], u[8]; memcpy(t, a, 16); memcpy(u, t, 32); memmove(o, u, 16);",
                    headers),
          kernel_of("static int t[4]; for (int i = 0; i < 4; i++) o[i] = t[i] += a[i];"),
          // Pointers that go astray without an access, or through integers.
          kernel_of("int* p = a - 9; __builtin_prefetch(p); for (int* q = o; q != &o[4]; q++) *q = "
                    "p[q - o + 9];"),
          kernel_of("char t[99]; int* p = (int*)((uintptr_t)(t + 31) & ~31ul); memcpy(p, a, 16); "
                    "memcpy(o, p, 16);",
                    headers),
          kernel_of("int* p[4]; for (int i = 0; i < 4; i++) *(p[i] = __builtin_alloca(4)) = a[i]; "
                    "for (int i = 0; i < 4; i++) o[i] = *p[i];"),
          copying("for (int i = 0; i < 70000; i++) { int t[*a]; *t = i; *o = *t; }"),
          // Pointers that leave the file, and values that travel in memory.
          copying("int e; float w; *o = frexpf(*a, &e) + modff(*a, &w) + e + w + isinf(w) + "
                  "fpclassify(w) + abs(e) + __builtin_fabsf(w) + __builtin_sqrtf(w) + "
                  "__builtin_popcount(e);",
                  headers),
          kernel_of("struct S s = {0}; memcpy(s.v, a, 16); memcpy(o, same(s).v, 16);",
                    headers + "struct S { int v[9]; }; struct S same(struct S s) { return s; }"),
          copying("*o = first(1, a);",
                  headers + "int first(int n, ...) { va_list v; va_start(v, n); int x = *va_arg(v, "
                            "int*); va_end(v); return x; }"),
          kernel_of("*(V*)o = *(V*)a;", "typedef int V __attribute__((vector_size(16)));"),
          // What only looks like recursion, or like a call to the outside.
          copying("apply(f);",
                  "void apply(void (*p)(void)) { p(); } void g(void) {} void (*next)(void) = g; "
                  "void f(void) { next(); }"),
          copying("*o = f();",
                  "int rand(void); int f(void) { return sizeof(f()) + _Generic(1, int: 2, float: "
                  "rand()); }"),
          copying("*o = sqrtf(*a) + puts(2) + one();",
                  "float sqrtf(float); static int puts(int x) { return x; } inline int one(void) { "
                  "return 1; }"),
          copying("struct { int v[999]; } x = {0}, y = x; _Complex float z = *a; *o = y.v[*a] + z "
                  "* z + \"ab\"[2] + (int[]){1, 2}[*a];"),
      });
}

#ifdef __x86_64__
TEST(Strict, PassesVectorCode) {
  expect_correct({.allows_loops = false},
                 {kernel_of("__m128 r = _mm_loadu_ps((float*)a), s = r, t = r, u = r; "
                            "_mm_storeu_ps((float*)o, r); _MM_TRANSPOSE4_PS(r, s, t, u);",
                            "#include <xmmintrin.h>"),
                  copying("*o = twice(__builtin_cpu_supports(\"avx2\"));",
                          "__attribute__((target_clones(\"avx2\", \"default\"))) int twice(int x) "
                          "{ return 2 * x; }")});
}
#endif

TEST(Strict, AdvisesOnWorkThatALoopRepeats) {
  const auto advice = [](const std::string& body) {
    return Trial(kernel_of("for (int i = 0; i < 4; i++) {\n" + body + "}"));
  };
  const Trial repeated = advice("int x = a[0];\no[i] = a[i] + x * a[1];");
  EXPECT_EQ(repeated.faults() + repeated.listed(Weight::Advice), "hoisting loop-invariant:4");
  EXPECT_EQ(repeated.message(),
            "`x * a[1]` is the same on every iteration of the loop on line 2, and could be "
            "computed before it");
  for (const char* body :
       {"o[i] = o[0] * 2;", "int x = a[i]; o[i] = x * 2;", "o[i] = i ? a[0] * 2 : 0;",
        "for (int j = 0; j < 2; j++) o[i / 2 * 2 + j] = j;",
        "int* p = a; *p = i; o[i] = a[0] * 2;"}) {
    EXPECT_EQ(advice(body).listed(Weight::Advice), "") << body;
  }
}

}  // namespace
}  // namespace uir::cc
