#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "kernels.hpp"
#include "support/workspace.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

class CheckCommand : public testing::Test {
 protected:
  CheckCommand() {
    workspace_.write("copy.uir", copy_);
    workspace_.write("copy.c", kernel_);
  }

  /// `name: status` for each row that is neither a pass nor skipped, after the verdict.
  std::string outline(const std::string& arguments) {
    const ShellResult result =
        workspace_.shell("uir-oracle check --json --rules course " + arguments);
    const auto report = nlohmann::json::parse(result.out);
    std::string text = fmt::format("{} {}", result.exit, report.at("verdict").get<std::string>());
    for (const auto& row : report.at("checks")) {
      const std::string status = row.at("status");
      if (status != "pass" && status != "skipped")
        text += fmt::format(", {}: {}", row.at("name").get<std::string>(), status);
    }
    return text;
  }

  const std::string copy_ = mapping("i32", 1, "5", "%y = stack 9", 1);
  const std::string kernel_ = "void kernel(int *a, int *o) {\n  o[0] = 9;\n}\n";
  Workspace workspace_;
};

TEST_F(CheckCommand, AFailedAssertStopsNothingAndIsOnlyAdviceForAStudent) {
  workspace_.write("wrong.uir", copy_ + "%ok = assert 1 2\n");
  workspace_.write("wrong.c", "void kernel(int *a, int *o) {}");
  EXPECT_EQ(outline("wrong.uir"), "1 fail, asserts: fail");
  EXPECT_EQ(outline("wrong.uir --c copy.c"), "0 pass, asserts: advice");
  EXPECT_EQ(outline("wrong.uir --c wrong.c"), "1 fail, asserts: advice, bits: fail");
}

TEST_F(CheckCommand, SizeIsOnlyAdviceForOurOwnAndCountsACrlfOnce) {
  workspace_.write("tight.uir", fmt::format("# max_bytes: {}\n{}", kernel_.size(), copy_));
  workspace_.write("windows.c",
                   "\xEF\xBB\xBFvoid kernel(int *a, int *o) {\r\n  o[0] = 9;\r\n}\r\n");
  workspace_.write("long.c", kernel_ + " ");
  EXPECT_EQ(outline("tight.uir"), "0 pass, size: advice");
  EXPECT_EQ(outline("tight.uir --c windows.c"), "0 pass");
  EXPECT_EQ(outline("tight.uir --c long.c"), "1 fail, size: fail");
}

TEST_F(CheckCommand, KeepsInvalidApartFromError) {
  workspace_.write("typo.uir", "%a = add 1 true\n");
  workspace_.write("zero.uir", mapping("i32", 1, "0", "%y = div %x %x", 1));
  EXPECT_EQ(outline("typo.uir"), "2 invalid");
  EXPECT_EQ(outline("zero.uir"), "2 invalid");
  EXPECT_EQ(outline("missing.uir"), "3 error");
  EXPECT_EQ(outline("copy.uir --c missing.c"), "3 error");
  EXPECT_EQ(outline("copy.uir --max-nodes 2"), "3 error");
  const ShellResult all = workspace_.shell("uir-oracle check missing.uir typo.uir - < copy.uir");
  EXPECT_EQ(all.exit, 3);
  EXPECT_THAT(all.out, HasSubstr("typo.uir: invalid (result"));
  EXPECT_THAT(all.out, HasSubstr("-: pass (result"));
}

TEST_F(CheckCommand, HistoryGivesBackWhatWasRecorded) {
  EXPECT_EQ(workspace_.shell("uir-oracle history").err, "no results\n");
  const ShellResult checked = workspace_.shell("uir-oracle check copy.uir --c copy.c");
  workspace_.shell("uir-oracle check copy.uir --no-record --rules course");
  EXPECT_THAT(workspace_.shell("uir-oracle history").out,
              testing::MatchesRegex(" +1  20.*Z  pass +check copy.uir: 12 checks passed\n"));
  EXPECT_EQ(workspace_.shell("uir-oracle history 1").out, checked.out);
  EXPECT_EQ(workspace_.shell("uir-oracle history 1 --show c").out, kernel_);
  EXPECT_EQ(workspace_.shell("uir-oracle history 1 --show program").out, copy_);
  const auto report = nlohmann::json::parse(workspace_.shell("uir-oracle history 1 --json").out);
  EXPECT_THAT(report.at("compiler_version").get<std::string>(), HasSubstr("clang"));
  EXPECT_TRUE(report.at("milliseconds").contains("compile"));
  EXPECT_EQ(workspace_.shell("uir-oracle history 2").exit, 3);
}

TEST_F(CheckCommand, PrintsTheVerdictEvenIfItCannotRecordIt) {
  const ShellResult result =
      workspace_.shell("uir-oracle check copy.uir --rules course --db copy.c/results.db");
  EXPECT_EQ(result.exit, 0);
  EXPECT_THAT(result.out, testing::StartsWith("copy.uir: pass\n"));
  EXPECT_THAT(result.err, HasSubstr("was not recorded"));
}

}  // namespace
}  // namespace uir::test
