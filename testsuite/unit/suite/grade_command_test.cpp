#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

constexpr const char* kDoubling =
    "%x = load %a\n%y = add %x %x\n%s = store %a %y\n%a1 = after %a %s\n";

class GradeCommand : public testing::Test {
 protected:
  GradeCommand() {
    workspace_.write("tests/week1/run/floor.uir",
                     "# expect: pass\n%q = div -7 2\n%ok = assert %q -3\n");
    workspace_.write("tests/week1/run/typo.uir",
                     "# expect: invalid\n# rule: undefined-name\n%ok = assert %b 1\n");
    workspace_.write("tests/week1/run/._floor.uir", "\x01junk");
    workspace_.write("tests/week2/render/data/a.bin", "abcd");
    workspace_.write(
        "tests/week2/render/double.uir",
        fmt::format("# render\n%a = buffer 1 dtype=i32 slot=0 url=data/a.bin sha256={}\n{}",
                    sha256("abcd"), kDoubling));
  }

  nlohmann::json grade(const std::string& options) {
    last_ =
        workspace_.shell("uir-oracle grade --format json --suite tests --rules course " + options);
    return nlohmann::json::parse(last_.out);
  }

  static std::string names_in(const nlohmann::json& grading) {
    std::string names;
    for (const auto& test : grading.at("tests")) names += test.at("name").get<std::string>() + " ";
    return names;
  }

  Workspace workspace_;
  ShellResult last_;
};

TEST_F(GradeCommand, TakesACoursesFolderAndCachesUnchangedC) {
  const auto first = grade("--compiler uir-oracle --keep kept");
  EXPECT_EQ(last_.exit, 0) << last_.out;
  EXPECT_EQ(names_in(first), "week1/run/floor week1/run/typo week2/render/double ");
  EXPECT_FALSE(first.at("tests")[2].contains("cached"));
  EXPECT_THAT(workspace_.read("kept/week2/render/double/render.c"), HasSubstr("void kernel("));
  EXPECT_EQ(workspace_.read("kept/week2/render/double/data/a.bin"), "abcd");
  EXPECT_THAT(workspace_.shell("uir-oracle history").out, HasSubstr("grade uir-oracle: 3 passed"));

  const auto cached = [&](const std::string& options) {
    return grade("--week 2 " + options).at("tests").at(0).contains("cached");
  };
  EXPECT_TRUE(cached("--compiler uir-oracle"));
  EXPECT_FALSE(cached("--compiler uir-oracle --no-cache"));
  EXPECT_FALSE(cached("--compiler uir-oracle --seed 2"));
  EXPECT_FALSE(cached("--compiler 'echo \"int other;\"; uir-oracle'"));
}

TEST_F(GradeCommand, SelectsAndRemembersFailures) {
  EXPECT_EQ(names_in(grade("--compiler true -k typo -k double")),
            "week1/run/typo week2/render/double ");
  EXPECT_EQ(last_.exit, 1);
  EXPECT_EQ(grade("--compiler false --fail-fast --jobs 1").at("not_run"), 2);
  const auto failed = grade("--compiler true --failed --week 1");
  EXPECT_EQ(failed.at("passed"), 1);
  EXPECT_EQ(names_in(grade("--compiler true --failed")), "week1/run/typo week2/render/double ");

  const auto& typo = failed.at("tests").at(1);
  EXPECT_THAT(workspace_.shell(typo.at("rerun").get<std::string>()).out,
              HasSubstr("0 passed, 1 failed"));
  EXPECT_THAT(typo.at("reduce").get<std::string>(),
              testing::MatchesRegex("uir-oracle reduce --compiler true .*/typo.uir"));
  EXPECT_EQ(grade("--compiler true -k nothing").at("errors"), 1);
}

TEST_F(GradeCommand, AMissingCompilerIsOneError) {
  workspace_.write("unrunnable", "#!/bin/sh\n");
  workspace_.write("windows", "#!/bin/sh\r\n");
  workspace_.write("wrapper", "#!/bin/sh\nexec ./not-built \"$@\"\n");
  workspace_.shell("chmod +x windows wrapper");
  const std::pair<std::string, const char*> cases[] = {{"./absent", "was not found"},
                                                       {"./unrunnable", "chmod +x"},
                                                       {"./windows", "CRLF"},
                                                       {"./wrapper", "not-built"},
                                                       {"'python3 absent.py'", "absent.py"}};
  for (const auto& [compiler, reason] : cases) {
    const auto grading = grade("--compiler " + compiler);
    EXPECT_EQ(last_.exit, 3) << compiler;
    EXPECT_EQ(grading.at("errors"), 1);
    EXPECT_EQ(grading.at("failed"), 0);
    EXPECT_THAT(last_.err, HasSubstr(reason));
  }
}

TEST_F(GradeCommand, ACompilerThatMisbehavesFailsThatTestWithAReason) {
  const std::pair<std::string, const char*> cases[] = {
      {"while :; do :; done", "cpu-time"},
      {"sleep 100", "asleep"},
      {"kill -SEGV $$", "crash"},
      {"head -c 50000000 /dev/zero", "output"},
      {"head -c 1000 /dev/zero", "not-text"},
      {":", "no-output"},
      {"sleep 100 & :", "left-running"},
      {"rm \"$2\"; mkfifo \"$2\"", "swapped-files"},
      {"ln -sf /dev/zero \"$2\"", "swapped-files"}};
  for (const auto& [script, cause] : cases) {
    workspace_.write("compiler.sh", script + "\n");
    const char* limit = script.starts_with("while") || script == "sleep 100" ? " --time 0.1" : "";
    const auto grading = grade(std::string("--compiler 'sh compiler.sh' --week 2") + limit);
    EXPECT_EQ(grading.at("tests").at(0).value("cause", ""), cause) << script;
    EXPECT_EQ(last_.exit, 1);
  }
}

TEST_F(GradeCommand, DerivesTheOtherDialectWhereTheOutcomeIsKept) {
  workspace_.write("tests/suite.json", R"({"dialect": "draft", "derive": true})");
  workspace_.write("tests/week1/run/two_asserts.uir",
                   "# expect: pass\n%a = assert 1 1\n%b = assert 2 2\n");
  workspace_.write("tests/week1/run/by_zero.uir",
                   "# expect: invalid\n%q = div 1 0\n%ok = assert %q 0\n");
  workspace_.write("tests/week1/run/mismatch_hex.uir",
                   "# dialect: official\n%ok = assert 0x10 10\n");
  EXPECT_EQ(names_in(grade("--compiler 'uir-oracle compile' --dialect official")),
            "week1/run/floor week1/run/mismatch_hex week1/run/typo week2/render/double ");
  EXPECT_EQ(last_.exit, 0) << last_.out;
  EXPECT_EQ(names_in(grade("--compiler uir-oracle --week 1")),
            "week1/run/by_zero week1/run/floor week1/run/two_asserts week1/run/typo ");
}

TEST_F(GradeCommand, KeepsAPlatformsFileValidAndHidesWhatItIsToldTo) {
  workspace_.write("spy.sh", "cp out/results.json early.json; cat \"$2\" >&2\n");
  workspace_.shell(
      "uir-oracle grade --compiler 'sh spy.sh' --suite tests -k typo --hide typo --format "
      "gradescope --output out/results.json");
  EXPECT_EQ(nlohmann::json::parse(workspace_.read("early.json")).at("score"), 0);
  const std::string results = workspace_.read("out/results.json");
  EXPECT_THAT(results, HasSubstr("hidden test 1"));
  EXPECT_THAT(results, testing::Not(testing::ContainsRegex("typo|assert|undefined")));
  EXPECT_EQ(
      workspace_.shell("uir-oracle grade --compiler false --suite tests --format autolab").exit, 0);
}

TEST_F(GradeCommand, LintHoldsHeadersAgainstTheOracle) {
  EXPECT_EQ(workspace_.shell("uir-oracle lint tests").out,
            "3 tests: 0 faults, 0 warnings, 0 errors\n");
  workspace_.write("bad/hopeful.uir", "# expect: pass\n# time: soon\n%ok = assert 1 2\n");
  workspace_.write("bad/rule.uir", "# expect: invalid\n# rule: syntax\n%a = add 1 true\n");
  workspace_.write("bad/tight.uir",
                   "# simplify: max_ops=0\n%x = param 0 dtype=f32\n%out = recip %x\n");
  workspace_.write(
      "bad/lab.uir",
      std::string("# render check: slot 0 >= 1\n%a = buffer 1 dtype=i32 slot=0\n") + kDoubling);
  const ShellResult result = workspace_.shell("uir-oracle lint bad");
  EXPECT_EQ(result.exit, 1);
  for (const char* remark :
       {"hopeful.uir: fault: `# time: soon` is not a header", "oracle says `assert_fail`",
        "oracle names `dtype-mismatch`", "tight.uir: warning: max_ops is 0", "falls short",
        "4 tests: 4 faults, 1 warning, 0 errors"}) {
    EXPECT_THAT(result.out, HasSubstr(remark));
  }
}

}  // namespace
}  // namespace uir::test
