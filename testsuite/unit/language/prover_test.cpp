#include <gmock/gmock.h>

#include <sstream>

#include "eval/eval.hpp"
#include "language/programs.hpp"

namespace uir::test {
namespace {

Interval interval_of(const std::string& statements, Dialect dialect) {
  const Program program = load_text("%i = range 8\n%n = add %i -3\n" + statements, {dialect});
  return program.graph.interval(program.bindings.back().node);
}

TEST(Prover, IsExactlyEachDialects) {
  struct Case {
    const char* statements;
    Interval draft;
    Interval official;
  };
  for (const auto& [statements, draft, official] : {
           Case{"%x = mul %n -2", {-8, 6}, {-8, 6}},
           Case{"%x = div %n 2", {-1, 2}, {-2, 2}},
           Case{"%d = add %i 1\n%x = div 16 %d", {2, 16}, {}},
           Case{"%x = mod %n 3", {-2, 2}, {0, 2}},
           Case{"%k = add %i 16\n%x = mod %k 10", {0, 9}, {0, 9}},
           Case{"%k = add %i 11\n%x = mod %k 10", {0, 9}, {1, 8}},
           Case{"%m = add 1 2\n%x = mod %i %m", {}, {0, 2}},
           Case{"%x = shl %i 2", {}, {0, 28}},
           Case{"%x = where true %i %n", {-3, 7}, {0, 7}},
           Case{"%x = add %i 2147483641", {}, {}},
           Case{"%x = cast %i dtype=i32", {}, {0, 7}},
           Case{"%c = cmplt %i 8\n%x = cast %c dtype=i32", {0, 1}, {1, 1}},
           Case{"%x = call 5", {}, {5, 5}},
           Case{"%x = range -4", {0, 0}, {0, 0}},
       }) {
    EXPECT_EQ(interval_of(statements, Dialect::Draft).text(), draft.text()) << statements;
    EXPECT_EQ(interval_of(statements, Dialect::Official).text(), official.text()) << statements;
  }
}

TEST(Prover, AcceptsTheClampThatItSuggestsAndTheClampClamps) {
  for (const Dialect dialect : {Dialect::Draft, Dialect::Official}) {
    for (const auto& [given, clamped] :
         {std::pair(INT32_MIN, 0), {-1, 0}, {2, 2}, {INT32_MAX, 3}}) {
      const std::string head = fmt::format("%v = stack 0 1 2 3 4\n%k = detach {}\n", given);
      const char* shape = dialect == Dialect::Draft ? "shape=[2]" : "[2]";
      const auto errors = errors_in(head + fmt::format("%w = shrink %v %k {}", shape), {dialect});
      ASSERT_EQ(errors.size(), 1);
      std::string mended = head;
      std::istringstream help(errors[0].help);
      for (std::string line; std::getline(help, line);) {
        if (line.starts_with("  %")) mended += line + '\n';
      }
      const Program program =
          load_text(mended + fmt::format("%w = shrink %v %w_clamped {}", shape), {dialect});
      EXPECT_EQ(as_i32(evaluate(program, program.find("w")).value.elements[0]), clamped);
    }
  }
}

TEST(Prover, ShowsOnlyTheEndsOfALongDerivation) {
  std::string text = "%b = buffer 4 dtype=i32 slot=0\n%x0 = range 4\n";
  for (int step = 1; step <= 1000; ++step)
    text += fmt::format("%x{} = add %x{} 1\n", step, step - 1);
  const auto errors = errors_in(text + "%v = shrink %b %x1000 shape=[]");
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(errors[0].notes.size(), 14);
  EXPECT_THAT(errors[0].notes[12].message, testing::StartsWith("%x0 is in [0, 3]"));
}

}  // namespace
}  // namespace uir::test
