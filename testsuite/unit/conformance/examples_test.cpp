#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "suite/compiler.hpp"
#include "support/workspace.hpp"

namespace uir {
namespace {

TEST(Examples, DoWhatTheirCommentsSay) {
  struct Failure {
    int exit;
    std::string code;
  };
  const std::map<std::string, Failure> failures{
      {"pinned_accumulator", {1, "accumulator-pinned"}},
      {"rejected_end_unused_range", {2, "end-unused-range"}},
      {"rejected_range_closed_twice", {2, "range-closed-twice"}},
      {"rejected_unprovable_shrink", {2, "shrink-unprovable"}},
  };
  const test::Workspace workspace;
  size_t seen = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(test::source_folder() / "examples")) {
    if (entry.path().extension() != ".uir") continue;
    const auto found = failures.find(entry.path().stem().string());
    const Failure expected = found == failures.end() ? Failure{0, ""} : found->second;
    const auto result =
        workspace.shell("uir-oracle check --no-record " + shell_word(entry.path().string()));
    EXPECT_EQ(result.exit, expected.exit) << entry.path() << result.out << result.err;
    EXPECT_THAT(result.out + result.err, testing::HasSubstr(expected.code)) << entry.path();
    ++seen;
  }
  EXPECT_GT(seen, failures.size());
}

}  // namespace
}  // namespace uir
