#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kLongProgram = R"(# expect: pass
%data = buffer 6 dtype=i32 slot=3 data=[5 -7 9 12 4 8]
%all = load %data
%grid = reshape %all shape=[2 3]
%turned = permute %grid order=[1 0]
%sums = reduce %turned op=add
%first = index %sums 0   # 7
%second = index %sums 1
%larger = max %first %second
%scaled = mul %larger 3
%other = xor %first 1
%fine = assert %other 6
%wrong = assert %scaled 72
)";

class FuzzCommands : public testing::Test {
 protected:
  /// `./mine` is our own compiler, after these lines of shell.
  void write_compiler(const std::string& lines) const {
    workspace_.write("mine", "#!/bin/sh\n" + lines + "\nexec uir-oracle \"$@\"\n");
    workspace_.shell("chmod +x mine");
  }
  void mistake_max_for_add() const { write_compiler(R"(sed -i 's/=\([ \t]*\)max/=\1add/' "$2")"); }

  ShellResult reduce(std::string_view program, const std::string& options = "") const {
    workspace_.write("case.uir", program);
    return workspace_.shell("uir-oracle reduce --compiler ./mine case.uir " + options);
  }

  Workspace workspace_;
};

TEST_F(FuzzCommands, ReduceLeavesTheOpThatIsWrong) {
  mistake_max_for_add();
  const ShellResult done = reduce(kLongProgram);
  EXPECT_EQ(done.exit, 0) << done.err;
  EXPECT_EQ(done.out, "# expect: pass\n%a     = max 1 1\n%check = assert %a 1\n");
  EXPECT_THAT(done.err, HasSubstr("reduced from 12 statements to 2"));
}

TEST_F(FuzzCommands, ReduceTakesStatementsThatNeverRun) {
  write_compiler(R"(grep -q xor "$2" && exit 7)");
  const ShellResult done = reduce("# expect: pass\n%i = range 2\n%dead = xor %i 1\n");
  EXPECT_EQ(done.exit, 0) << done.err;
  EXPECT_THAT(done.err, HasSubstr("statements to 1"));
}

TEST_F(FuzzCommands, ReduceFindsTheSubcommandOfAFileWithoutAHeader) {
  write_compiler(R"([ "$1" = render ] && sed -i 's/op=max/op=add/' "$2")");
  const ShellResult done = reduce(
      "%in = buffer 8 dtype=i32 slot=4 data=[1 2 3 4 5 6 7 8]\n%all = load %in\n"
      "%twice = add %all %all\n%top = reduce %twice op=max\n%row = expand %top shape=[8]\n"
      "%write = store %in %row\n%done = after %in %write\n",
      "--rules course");
  EXPECT_THAT(done.out, testing::StartsWith("# render\n")) << done.err;
  EXPECT_THAT(done.out, HasSubstr("op=max"));
  EXPECT_THAT(done.out, Not(HasSubstr("add")));
  EXPECT_THAT(done.out, Not(HasSubstr(" 8")));
}

TEST_F(FuzzCommands, ReduceKeepsTheRuleThatTheCompilerOverlooks) {
  write_compiler("exit 0");
  const ShellResult done = reduce(std::string(kLongProgram) + "%past = shrink %data 6 shape=[]\n");
  EXPECT_THAT(done.out, HasSubstr("# expect: invalid\n# rule: shrink-unprovable\n")) << done.err;
  EXPECT_THAT(done.err, HasSubstr("statements to 2"));
}

TEST_F(FuzzCommands, ReduceKeepsTheLayoutOnWhichAFailureDepends) {
  write_compiler(R"(grep -q 'xor	' "$2" && exit 7)");
  const ShellResult done =
      reduce("# expect: pass\r\n%a = add 1 2\r\n%b = xor\t1 2\r\n%c = mul %a %b\r\n");
  EXPECT_EQ(done.out, "# expect: pass\r\n%b = xor\t1 2\r\n") << done.err;
}

TEST_F(FuzzCommands, ReduceSaysWhenThereIsNoFailure) {
  write_compiler("");
  const ShellResult done = reduce(kLongProgram);
  EXPECT_EQ(done.exit, 3);
  EXPECT_EQ(done.out, "");
  EXPECT_THAT(done.err, HasSubstr("does not fail on this program"));
}

TEST_F(FuzzCommands, ReduceSaysWhenTheFailureComesAndGoes) {
  write_compiler("rm coin 2>/dev/null && exit 9; touch coin");
  const ShellResult done = reduce(kLongProgram);
  EXPECT_EQ(done.exit, 3);
  EXPECT_THAT(done.err, HasSubstr("only sometimes"));
}

TEST_F(FuzzCommands, FindingsAreMergedAndBecomeASuite) {
  mistake_max_for_add();
  const ShellResult done = workspace_.shell(
      "uir-oracle fuzz --compiler ./mine --week 1 --only run --count 80 --seed 1 -j 1 --out found "
      "--json");
  ASSERT_EQ(done.exit, 1) << done.err;
  const auto report = nlohmann::json::parse(done.out);
  EXPECT_EQ(report["programs"], 80);
  EXPECT_GT(report["failed"], report["findings"].size());
  for (const auto& finding : report["findings"]) {
    EXPECT_TRUE(std::filesystem::exists(workspace_.path() / finding["file"].get<std::string>()));
    EXPECT_THAT(finding["program"].get<std::string>(), HasSubstr("max"));
  }
  const auto grade = [&](const std::string& compiler) {
    return nlohmann::json::parse(
        workspace_.shell("uir-oracle grade --json --suite found --compiler " + compiler).out);
  };
  EXPECT_EQ(grade("./mine")["failed"], report["findings"].size());
  EXPECT_EQ(grade("uir-oracle")["passed"], report["findings"].size());
}

TEST_F(FuzzCommands, ACorrectCompilerLeavesNothingBehind) {
  const ShellResult done =
      workspace_.shell("uir-oracle fuzz --compiler uir-oracle --week 1 --count 20 --seed 2");
  EXPECT_EQ(done.exit, 0) << done.out << done.err;
  EXPECT_THAT(done.out, EndsWith("0 failed, 0 findings\n"));
  EXPECT_FALSE(std::filesystem::exists(workspace_.path() / "findings"));
}

TEST_F(FuzzCommands, AnInterruptionKeepsTheFindingAndEndsTheCompiler) {
  // It fails once, and then hangs while that failure is being reduced.
  write_compiler(
      "[ -e failed ] || { touch failed; exit 9; }; echo $$ >new; mv new pid; exec sleep 500");
  const ShellResult done = workspace_.shell(
      "uir-oracle fuzz --compiler ./mine --week 1 -j 1 --time 400 --out found & "
      "until [ -e pid ]; do sleep 0.05; done; kill -INT $!; wait $!");
  EXPECT_EQ(done.exit, 1) << done.err;
  EXPECT_THAT(done.out, HasSubstr("(interrupted)"));
  EXPECT_THAT(workspace_.shell("ls found/week01").out, HasSubstr("_crash_"));
  EXPECT_NE(workspace_.shell("kill -0 $(cat pid)").exit, 0);
}

TEST_F(FuzzCommands, BadUsageIsNamed) {
  for (const auto& [options, complaint] :
       std::map<std::string, std::string>{{"--week 11", "no week 11"},
                                          {"--week 1 --only render", "not taught until week 2"},
                                          {"--only parse", "not `parse`"},
                                          {"--seconds 0", "above 0"}}) {
    const ShellResult done = workspace_.shell("uir-oracle fuzz --compiler uir-oracle " + options);
    EXPECT_EQ(done.exit, 3) << options;
    EXPECT_THAT(done.err, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace uir::test
