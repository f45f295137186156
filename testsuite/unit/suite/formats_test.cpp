#include "suite/formats.hpp"

#include <gmock/gmock.h>

#include "support/workspace.hpp"

namespace uir {
namespace {

using nlohmann::json;
using testing::HasSubstr;

Grading sample_grading() {
  return {.compiler = "./mine",
          .tests = {{.name = "week1/a", .week = 1, .topic = "ints"},
                    {.name = "week1/long",
                     .week = 1,
                     .topic = "ints",
                     .size = 90,
                     .verdict = Verdict::Fail,
                     .cause = "crash",
                     .message = "it crashed"},
                    {.name = "week2/<b>&\"",
                     .week = 2,
                     .size = 9,
                     .verdict = Verdict::Fail,
                     .cause = "crash",
                     .message = "it crashed",
                     .stderr_tail = "<stdio.h> ]]> \x1b[31m \xFF \xEF\xBF\xBF",
                     .rerun = "again"},
                    {.name = "broken",
                     .verdict = Verdict::Error,
                     .cause = "undecided",
                     .message = "no header"}}};
}

TEST(Formats, TextGroupsByCauseWithTheSmallestTestFirst) {
  const std::string text = format_text(sample_grading(), {});
  EXPECT_THAT(text, HasSubstr("FAIL crash (2 tests)\n  week2/<b>&\"\n    it crashed\n"));
  EXPECT_THAT(text, HasSubstr("    rerun:  again\n  week1/long\n"));
  EXPECT_THAT(text, HasSubstr("week 1        1/2  ints 1/2\n"));
  EXPECT_THAT(text, HasSubstr("1 passed, 2 failed, 1 error; score 33.3%"));
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
}

TEST(Formats, JsonReadsBack) {
  const json object = json::parse(format_json(sample_grading(), {}));
  EXPECT_EQ(object.at("passed"), 1);
  EXPECT_EQ(object.at("failed"), 2);
  EXPECT_EQ(object.at("errors"), 1);
  EXPECT_EQ(json(object.get<Grading>()), object);
}

TEST(Formats, JunitIsWellFormedWhateverTheCompilerPrinted) {
  const test::Workspace workspace;
  workspace.write("junit.xml", format_junit(sample_grading(), {}));
  const test::ShellResult parsed = workspace.shell(R"(python3 -c '
import xml.etree.ElementTree as tree
suite = tree.parse("junit.xml").find("testsuite")
print(suite.get("tests"), suite.get("failures"), suite.get("errors"), suite[2].get("name"))
print("<stdio.h> ]]>" in suite[2].find("failure").text, suite[3][0].tag)')");
  EXPECT_EQ(parsed.out, "4 2 1 week2/<b>&\"\nTrue error\n") << parsed.err;
}

TEST(Formats, AnErrorCostsNoPointsOnAPlatform) {
  const json gradescope = json::parse(format_gradescope(sample_grading(), {.points = 30}));
  EXPECT_EQ(gradescope.at("score"), 10);
  EXPECT_EQ(gradescope.at("output_format"), "text");
  EXPECT_EQ(gradescope.at("test_output_format"), "text");
  EXPECT_EQ(gradescope.at("tests")[0],
            json({{"name", "week1/a"}, {"score", 10}, {"max_score", 10}, {"status", "passed"}}));
  EXPECT_EQ(gradescope.at("tests")[3].at("max_score"), 0);

  const json prairie = json::parse(format_prairielearn(sample_grading(), {}));
  EXPECT_DOUBLE_EQ(prairie.at("score"), 1.0 / 3);
  EXPECT_EQ(format_prairielearn({.error = "no compiler"}, {}),
            "{\"format_errors\":[\"Nothing was graded: no compiler\"],\"gradable\":false}\n");
}

TEST(Formats, AutolabsLastLineHasNoColonInAString) {
  const std::string text =
      format_autolab(sample_grading(), {.points = 30, .problem = "Part 1: add"});
  const size_t first_end = text.find('\n');
  EXPECT_EQ(text.substr(first_end + 1), "{\"scores\":{\"Part 1\\u003a add\":10.0}}\n");
  EXPECT_EQ(json::parse(text.substr(0, first_end)).at("Week 1").at("week1/a").at("passed"), true);
}

TEST(Formats, StayWithinThePlatformsLimits) {
  Grading grading;
  for (int k = 0; k < 200; ++k) {
    grading.tests.push_back(
        {.name = std::to_string(k), .verdict = Verdict::Fail, .detail = std::string(6000, '"')});
  }
  for (const auto write : {format_gradescope, format_autolab, format_prairielearn}) {
    const std::string text = write(grading, {});
    EXPECT_LT(text.size(), 1'000'000);
    EXPECT_THAT(text, HasSubstr("\"199\""));
  }
}

}  // namespace
}  // namespace uir
