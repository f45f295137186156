#include <gmock/gmock.h>

#include "kernels.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

TEST(Inputs, CatchesKernelsThatAreRightByLuck) {
  const std::string largest = folding("max", 2, "1.0 2.0");
  const std::string sum = folding("add", 3, "1.0 2.0 3.0");
  const std::pair<std::string, std::string> cases[] = {
      {sum, "o[0] = 6;"},
      {sum, "o[0] += a[0] + a[1] + a[2];"},
      {sum, "o[0] = a[0] + (a[1] + a[2]);"},
      {sum, "o[0] = (double)a[0] + a[1] + a[2];"},
      {sum, "o[0] = 0.0f + a[0] + a[1] + a[2];"},
      {largest, "o[0] = isnan(a[0]) || a[0] > a[1] ? a[0] : a[1];"},
      {largest, "o[0] = isnan(a[1]) || a[0] < a[1] ? a[1] : a[0];"},
      {largest, "o[0] = a[0] == a[1] ? a[0] + a[1] * 0 : fmaxf(a[0], a[1]);"}};
  for (const auto& [program, body] : cases) {
    const Report report = check_kernel_body(program, kFloats, body);
    EXPECT_EQ(row_named(report, "bits").status, Status::Pass) << body;
    const Check row = row_named(report, "inputs");
    ASSERT_EQ(row.status, Status::Fail) << body;
    EXPECT_EQ(report.seed, kDefaultSeed);
    const Report again = check_kernel_body(row.program, kFloats, body, Rules::Course);
    EXPECT_EQ(row_named(again, "bits").status, Status::Fail) << row.program;
  }
}

TEST(Inputs, ATrapNamesItsKindAndLineAndRepeats) {
  const std::string program =
      "# dialect: official\n%a = buffer 1 [3] dtype=i32 slot=0\n"
      "%x = load %a\n%y = add %x %x\n%s = store %a %y\n%a1 = after %a %s\n%ok = assert %y [6]\n";
  const Check row = row_named(check_kernel_body(program, "int32_t *a", "a[0] += a[0];"), "inputs");
  EXPECT_THAT(row.message, HasSubstr("signed integer overflow"));
  EXPECT_EQ(row.line, 5);
  EXPECT_EQ(check(Source("again", row.program)).report.verdict, Verdict::Pass) << row.program;
  EXPECT_EQ(row_named(check_kernel_body(program, "int32_t *a", "a[0] += a[0];"), "inputs").program,
            row.program);
}

TEST(Inputs, AStrayReadOnOtherDataAlsoFailsBounds) {
  const std::string program = mapping(
      "i32", 2, "0 1",
      "%n = index %x 0\n%low = max %n 0\n%at = mod %low 2\n%e = index %x %at\n%y = stack %e", 1);
  const Report report = check_kernel_body(
      program, kIntegers, "int32_t unused = a[a[0] % 2]; o[0] = a[a[0] < 0 ? 0 : a[0] % 2];");
  EXPECT_EQ(row_named(report, "bounds").status, Status::Fail);
  EXPECT_EQ(row_named(report, "inputs").status, Status::Fail);
}

TEST(Inputs, SkipsDataThatTheProgramWouldNotSurvive) {
  // Only an input of 77 keeps this index in range.
  const std::string program = mapping(
      "i32", 1, "77", "%n = index %x 0\n%at = add %n -77\n%e = index %x %at\n%y = stack %e", 1);
  const Report report = check_kernel_body(program, kIntegers, "o[0] = a[a[0] - 77];");
  EXPECT_EQ(report.verdict, Verdict::Pass) << report.summary();

  const Report alone = check_kernel_body(
      "%a = buffer 1 dtype=i32 slot=0 data=[7000]\n%x = load %a\n%n = index %x 0\n%at = add %n "
      "-7000\n"
      "%e = index %x %at\n%y = stack %e\n%s = store %a %y\n%a1 = after %a %s\n",
      "int32_t *a", "a[0] = a[a[0] - 7000];");
  EXPECT_EQ(row_named(alone, "inputs").status, Status::Skipped);
  EXPECT_THAT(row_named(alone, "inputs").notes, testing::Each(HasSubstr("index-range")));
}

TEST(Inputs, LeavesARenderCheckAlone) {
  const std::string program = "# render check: slot 1 >= 2.5\n" + folding("add", 2, "1.0 2.0");
  const Report enough = check_kernel_body(program, kFloats, "o[0] = 2.5f;");
  EXPECT_EQ(enough.verdict, Verdict::Pass) << enough.summary();
  EXPECT_EQ(row_named(enough, "inputs").status, Status::Skipped);
  EXPECT_EQ(row_named(check_kernel_body(program, kFloats, "o[0] = NAN;"), "bits").cause,
            "below-threshold");
}

}  // namespace
}  // namespace uir::test
