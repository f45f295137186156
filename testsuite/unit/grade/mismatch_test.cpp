#include <gmock/gmock.h>

#include "grade/difference.hpp"
#include "kernels.hpp"

namespace uir::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Check bits_row_for(const std::string& program, const char* parameters, const std::string& body) {
  return row_named(check_kernel_body(program, parameters, body, Rules::Course), "bits");
}

constexpr const char* kRowSums = R"(%a = buffer 6 dtype=i32 slot=0 data=[1 2 3 4 5 6]
%o = buffer 2 dtype=i32 slot=3
%i = range 2
%k = range 3
%row = mul %i 3
%at = add %row %k
%av = shrink %a %at shape=[]
%term = load %av
%ov = shrink %o %i shape=[]
%sum = load %ov
%next = add %sum %term
%put = store %ov %next
%ek = end %put %k
%ei = end %ek %i
%o1 = after %o %ei
)";

TEST(Mismatch, NamesTheElementItsWriterAndAHoistedAccumulator) {
  const Report report = check_kernel_body(kRowSums, kIntegers, R"(
    for (int i = 0; i < 2; i++) {
      int32_t sum = o[i];
      for (int k = 0; k < 3; k++) o[i] = sum + a[i * 3 + k];
    })");
  const Check row = row_named(report, "bits");
  EXPECT_EQ(report.verdict, Verdict::Fail);
  EXPECT_EQ(
      row.message,
      "slot 3 (%o), index 0: expected 6 (0x00000006), the kernel left 3 (0x00000003), off by -3");
  EXPECT_EQ(row.cause, "hoisted-accumulator");
  EXPECT_THAT(
      row.notes,
      testing::ElementsAre(
          "2 of 2 elements in slot 3 differ: all of them",
          "the expected value was written by %put on line 12 of the program, at %i = 0, %k = 2",
          HasSubstr("%sum (line 10) runs once, before the loop")));
  ASSERT_EQ(report.buffers.size(), 2);
  EXPECT_THAT(report.buffers[1].expected, testing::ElementsAre(6, 15));
  EXPECT_THAT(report.buffers[1].actual, testing::ElementsAre(3, 6));
  EXPECT_THAT(report.our_c, HasSubstr("void kernel("));
}

TEST(Mismatch, CountsUlps) {
  const Check row =
      bits_row_for(mapping("f32", 1, "1.0", "%y = recip %x", 1), kFloats, "o[0] = 0x1.000006p0f;");
  EXPECT_THAT(row.message,
              HasSubstr("1.0 (0x3f800000), the kernel left 1.0000004 (0x3f800003), 3 ULPs apart"));
  EXPECT_EQ(row.cause, "");
}

TEST(Mismatch, TellsFoldOrdersApart) {
  const std::string program = folding("add", 4, "1e8 1.0 -1e8 1.0");
  const Check tree = bits_row_for(program, kFloats, "o[0] = (a[0] + a[1]) + (a[2] + a[3]);");
  EXPECT_EQ(tree.cause, "fold-order");
  EXPECT_THAT(tree.notes, Contains(HasSubstr("pairwise")));
  const Check right = bits_row_for(program, kFloats, "o[0] = a[0] + (a[1] + (a[2] + a[3]));");
  EXPECT_THAT(right.notes, Contains(HasSubstr("from the right")));
}

TEST(Mismatch, NamesTheCausesThatItCanShow) {
  const std::string copy = mapping("i32", 4, "5 6 7 8", "%y = stage %x", 4);
  const struct {
    std::string program;
    const char* parameters;
    const char* body;
    const char* cause;
  } cases[] = {
      {folding("max", 2, "-2.0 -1.0"), kFloats, "o[0] = fmaxf(fmaxf(0, a[0]), a[1]);",
       "starting-value"},
      {folding("add", 2, "-0.0 -0.0"), kFloats, "o[0] = 0.0f + a[0] + a[1];", "starting-value"},
      {folding("max", 2, "nan 1.0"), kFloats, "o[0] = fmaxf(a[0], a[1]);", "nan-in-max"},
      {folding("max", 2, "0.0 -0.0"), kFloats, "o[0] = a[0] > a[1] ? a[0] : a[1];", "signed-zero"},
      {mapping("i32", 1, "-7", "%n = index %x 0\n%q = div %n 2\n%y = stack %q", 1), kIntegers,
       "o[0] = a[0] >> 1;", "division-rounding"},
      {copy, kIntegers, "o[0] = a[0]; o[1] = a[1]; o[2] = a[2];", "never-written"},
      // This one leaves the same bits, but does write them.
      {copy, kIntegers, "o[0] = a[0]; o[1] = a[1]; o[2] = a[2]; o[3] = 0;", ""},
      {copy, kIntegers, "o[0] = a[3]; o[1] = a[2]; o[2] = a[1]; o[3] = a[0];", "misplaced"}};
  for (const auto& [program, parameters, body, cause] : cases) {
    const Check row = bits_row_for(program, parameters, body);
    EXPECT_EQ(row.status, Status::Fail) << body;
    EXPECT_EQ(row.cause, cause) << body;
  }
}

TEST(Mismatch, NeverRewritesWhatAnOffsetsProofRestsOn) {
  // If the `mod` truncated, the second store would land before the buffer.
  const Check row = bits_row_for(
      "# dialect: official\n%a = buffer 2 dtype=i32 slot=0\n%i = range 2\n%back = mul %i -1\n"
      "%at = mod %back 2\n"
      "%v = shrink %a %at []\n%s = store %v 7\n%e = end %s %i\n%a1 = after %a %e\n",
      "int32_t *a", "a[0] = 7; a[1] = 0;");
  EXPECT_EQ(row.status, Status::Fail);
  EXPECT_EQ(row.cause, "");
}

TEST(Mismatch, SaysWhenTheProgramLeavesAnElementAlone) {
  const Check row = bits_row_for("%a = buffer 1 dtype=bool slot=0\n", "bool *a", "a[0] = true;");
  EXPECT_EQ(row.message, "slot 0 (%a), index 0: expected false, the kernel left true");
  EXPECT_THAT(row.notes, Contains(HasSubstr("never writes that element")));
}

std::string pattern_of(std::string_view marks) {
  const Buffer zeros{0, DType::I8, std::vector<std::byte>(marks.size())};
  Buffer marked = zeros;
  for (size_t i = 0; i < marks.size(); ++i) marked.set(i, marks[i] == 'x' ? 1 : 0);
  return difference(zeros, marked).pattern;
}

TEST(Difference, DescribesThePattern) {
  EXPECT_EQ(pattern_of("...."), "");
  EXPECT_EQ(pattern_of("xx.."), "the first 2");
  EXPECT_EQ(pattern_of("...x"), "the last");
  EXPECT_EQ(pattern_of(".xx."), "indices 1 to 2");
  EXPECT_EQ(pattern_of("..xx..xx..xx"), "2 in every 4, from index 2 to index 11");
  EXPECT_EQ(pattern_of("x.x..x"), "indices 0, 2, 5");
  EXPECT_EQ(pattern_of("x.x..x.x.x.x.x.x"), "indices 0, 2, 5, 7, 9, 11, and more up to 15");
}

}  // namespace
}  // namespace uir::test
