#include "suite/judge.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "suite/blank.hpp"
#include "suite/grading.hpp"

namespace uir {
namespace {

using testing::HasSubstr;

Compiler saying(int exit, const std::string& out, const std::string& err = "") {
  return [=](const Invocation& /*call*/) {
    return sandbox::Outcome{.code = exit, .out = out, .err = err};
  };
}

/// Its cause, `pass` or `error`.
std::string outcome_of(const uir::Test& test, const Compiler& compiler) {
  const TestResult result = judge(test, compiler);
  return result.verdict == Verdict::Fail ? result.cause : std::string(name_of(result.verdict));
}

const uir::Test passing{.name = "a", .text = "# expect: pass\n%ok = assert 1 1\n"};
const uir::Test failing{.name = "b",
                        .text = "# expect: assert_fail\n%one = assert 1 2\n%two = assert 1 3\n"};
const uir::Test invalid{.name = "c",
                        .text = "# expect: invalid\n%q = div 1 0\n%ok = assert %q 1\n"};

TEST(RunTests, HoldTheCompilerToTheContract) {
  EXPECT_EQ(outcome_of(passing, saying(0, "", "invalid: only chatter\n")), "pass");
  EXPECT_EQ(outcome_of(passing, saying(1, "", "assert failed: %ok\n")), "false-failure");
  EXPECT_EQ(outcome_of(passing, saying(2, "", "invalid: no\n")), "rejects-valid");
  EXPECT_EQ(outcome_of(passing, saying(1, "", "Traceback\n")), "crash");

  EXPECT_EQ(outcome_of(failing, saying(1, "", "1 is not 2\r\nassert failed: %one\r\n")), "pass");
  EXPECT_EQ(outcome_of(failing, saying(1, "", "assert failed: %two\n")), "wrong-assert");
  EXPECT_EQ(outcome_of(failing, saying(1, "", "assert failed: %one\nassert failed: %two")),
            "wrong-assert");
  EXPECT_EQ(outcome_of(failing, saying(1, "assert failed: %one\n")), "crash");
  EXPECT_EQ(outcome_of(failing, saying(0, "")), "missed-failure");

  EXPECT_EQ(outcome_of(invalid, saying(2, "", "note\ninvalid: zero")), "pass");
  EXPECT_EQ(outcome_of(invalid, saying(2, "", "Fatal error: invalid: zero")),
            "crash/no-invalid-line");
  EXPECT_EQ(outcome_of(invalid, saying(0, "")), "accepts-invalid/division-by-zero");
}

TEST(RunTests, AreDecidedByTheOracleAndNotByTheHeader) {
  EXPECT_EQ(outcome_of({.text = "# expect: invalid\n%ok = assert 1 1\n"}, saying(0, "")), "pass");
  EXPECT_EQ(outcome_of({.text = "%ok = assert 1 1\n"}, saying(0, "")), "error");
}

TEST(RunTests, UnderTheOfficialContractARejectedProgramMustNotRender) {
  const auto compiler = [](const std::string& verdict, int render_exit) -> Compiler {
    return [=](const Invocation& call) {
      if (call.arguments[0] == "render") return sandbox::Outcome{.code = render_exit};
      return sandbox::Outcome{.out = verdict + " " + call.arguments.at(0) + "\r\n"};
    };
  };
  uir::Test test{
      .text = "%a = add 1 true\n%ok = assert %a 2\n", .dialect = Dialect::Official, .week = 1};
  EXPECT_EQ(outcome_of(test, compiler("REJECTED", 0)), "pass");
  EXPECT_EQ(outcome_of(test, compiler("MATCH", 0)), "accepts-invalid/dtype-mismatch");
  EXPECT_EQ(outcome_of(test, saying(0, "REJECTED other.uir\n")), "no-verdict");
  test.week = 2;
  EXPECT_EQ(outcome_of(test, compiler("REJECTED", 0)), "renders-invalid/dtype-mismatch");
  EXPECT_EQ(outcome_of(test, compiler("REJECTED", 2)), "pass");
  test.text = "%a = add 1 2\n";  // A valid program that breaks only a test rule.
  EXPECT_EQ(outcome_of(test, compiler("REJECTED", 0)), "pass");
}

TEST(SimplifyTests, CheckTypeSizeAndMeaning) {
  const std::string x = "%x = param 0 dtype=f32\n";
  const uir::Test test{.text =
                           "# simplify: max_ops=2\n" + x + "%a = add %x 0.0\n%out = mul %a %a\n"};
  const std::pair<std::string, const char*> cases[] = {
      {x + "%unused = recip %x\n%out = mul %x %x", "pass"},
      {x + "%a = add %x 0.0\n%b = add %x 0.0\n%out = mul %a %b", "simplify/size"},
      {x + "%m = max %x -1e10\n%out = mul %m %m", "simplify/meaning"},
      {x + "%n = cast %x dtype=i32\n%out = cast %n dtype=f32", "simplify/meaning"},
      {"%out = const 0", "simplify/type"},
      {"%out = param 1 dtype=f32", "simplify/params"},
      {x, "simplify/no-out"},
      {x + "%out = mul %x 1", "simplify/invalid"},
      {x + "%e = expand %x shape=[2000000000]\n%out = reduce %e op=mul", "simplify/too-large"},
      {" \n", "no-output"},
      {"\xFF\x01\x80\x81", "not-text"}};
  for (const auto& [printed, outcome] : cases)
    EXPECT_EQ(outcome_of(test, saying(0, printed)), outcome) << printed;
}

TEST(SimplifyTests, TryOnlyInputsOnWhichTheOriginalRuns) {
  const std::string x = "%x = param 0 dtype=i32\n";
  EXPECT_EQ(outcome_of({.text = "# simplify: max_ops=0\n" + x + "%out = div %x %x\n"},
                       saying(0, "%out = const 1")),
            "pass");
  EXPECT_EQ(
      outcome_of({.text = "# simplify: max_ops=1\n%out = const 1\n"}, saying(0, "%out = div 1 0")),
      "simplify/run-time-error");
  EXPECT_THAT(judge({.text = "# simplify: max_ops=1\n" + x + "%out = cmplt %x 1234\n"},
                    saying(0, x + "%out = cmplt %x 1235"))
                  .message,
              HasSubstr("with param 0 = 1234, %out must be false"));

  const std::string digit = "%x = param [] [0 9] slot=0 dtype=i32 addrspace=ALU\n";
  EXPECT_EQ(
      outcome_of(
          {.text = "# simplify: max_ops=0\n" + digit + "%out = mod %x 10\n",
           .dialect = Dialect::Official},
          saying(0, "%none = stack\n%x = param %none slot=0 dtype=i32 addrspace=ALU\n%out = %x")),
      "pass");
}

TEST(RenderTests, AnInvalidProgramMustBeRefusedAndARunTimeErrorIsOurs) {
  const Compiler refusing = saying(2, "", "invalid: no\n");
  const std::string store =
      "%b = buffer 1 dtype=i32 slot=0\n%x = load %b\n%q = div %x %x\n%s = store %b %q\n%b1 = after "
      "%b %s\n";
  EXPECT_EQ(outcome_of({.text = "# render\n%a = add 1\n"}, refusing), "pass");
  EXPECT_EQ(outcome_of({.text = "# cuda: invalid\n" + store}, refusing), "pass");
  EXPECT_EQ(outcome_of({.text = "# cuda: invalid\n" + store}, saying(0, "x")),
            "accepts-invalid/kernel-form");
  EXPECT_EQ(outcome_of({.text = "# render\n" + store}, saying(0, "void kernel(int *b) {}")),
            "error");
}

TEST(RenderTests, ASpeedTestSkipsSizeAndLoopsAndIsTimed) {
  const std::string program = "# max_bytes: 1\n%b = buffer 1 dtype=i32 slot=0\n";
  const Compiler looping =
      saying(0, "void kernel(int *b) { volatile int n = 100000; while (n--) {} }");
  EXPECT_EQ(outcome_of({.text = "# speed: 1e-12\n" + program}, looping), "pass");
  EXPECT_EQ(outcome_of({.text = "# speed: 1e12\n" + program}, looping), "speed");
}

TEST(Blanking, KeepsEveryByteInItsPlace) {
  EXPECT_EQ(blank_comments("# expect: pass\r\n# dialect: official\n%a = 1#é\xFF\n",
                           Dialect::Official, false),
            "#             \r\n# dialect: official\n%a = 1#  \xFF\n");
  EXPECT_EQ(blank_comments("# expect: pass\n# prose", Dialect::Draft, true),
            "#             \n# prose");
  EXPECT_EQ(blank_comments("url=https://a/#b #c", Dialect::Official, false), "url=https://a/#b # ");
  using namespace std::string_literals;
  EXPECT_EQ(blank_comments("\xFF\xFE#\0x\0\x0A\x26\n\0y\0"s, Dialect::Draft, false),
            "\xFF\xFE#\0 \0 \0\n\0y\0"s);
}

TEST(Scoring, AConstantAnswerOrALookAtTheHeaderEarnsNothing) {
  const std::vector tests{passing, failing, invalid};
  const Compiler peeking = [](const Invocation& call) {
    const bool hinted = read_file(call.file).find("invalid") != std::string::npos;
    return (hinted ? saying(2, "", "invalid:") : saying(0, ""))(call);
  };
  for (const Compiler& compiler :
       {saying(0, ""), saying(2, "", "invalid:"), saying(1, "", "assert failed: %one"), peeking}) {
    const Grading grading = grade_tests(tests, compiler);
    EXPECT_EQ(grading.count(Verdict::Pass), 1);
    EXPECT_EQ(grading.score(), 0);
    EXPECT_EQ(grading.notices.size(), 1);
  }
  EXPECT_DOUBLE_EQ(grade_tests(tests, saying(0, ""), {{{.rules = Rules::Course}}}).score(),
                   1.0 / 3);
}

TEST(Scoring, ACompilerThatOnlyHappensToRepeatItselfKeepsItsPoints) {
  const Compiler checking_types = [](const Invocation& call) {
    const bool mistyped = read_file(call.file).find("1 true") != std::string::npos;
    return (mistyped ? saying(2, "", "invalid:") : saying(0, ""))(call);
  };
  const uir::Test broken{.name = "no header"};
  const Grading grading = grade_tests(std::vector{passing, invalid, broken}, checking_types);
  EXPECT_EQ(grading.summary(), "1 passed, 1 failed, 1 error");
  EXPECT_EQ(grading.score(), 0.5);
}

}  // namespace
}  // namespace uir
