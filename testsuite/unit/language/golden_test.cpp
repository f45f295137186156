// Each file in testsuite/diagnostics ends with a command, after `#$`, and what it prints, after
// `#>`. Run with UIR_REGENERATE=1 to rewrite the latter.

#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "base/files.hpp"
#include "support/workspace.hpp"
#include "syntax/rule.hpp"

namespace uir::test {
namespace {

using testing::HasSubstr;

std::filesystem::path golden_folder() { return source_folder() / "testsuite/diagnostics"; }

TEST(Diagnostics, MatchTheirGoldenFiles) {
  for (const auto& entry : std::filesystem::directory_iterator(golden_folder())) {
    const std::string golden = read_file(entry.path());
    const size_t command = golden.find("\n#$ ") + 4;
    std::string actual = golden.substr(0, golden.find('\n', command) + 1);

    const Workspace workspace;
    workspace.write(entry.path().filename(), actual);
    const ShellResult result = workspace.shell(actual.substr(command));
    std::istringstream printed(fmt::format("{}{}exit {}", result.err, result.out, result.exit));
    for (std::string line; std::getline(printed, line);) {
      actual += line.empty() ? "#>\n" : "#> " + line + '\n';
    }
    if (std::getenv("UIR_REGENERATE") != nullptr) write_file(entry.path(), actual);
    EXPECT_EQ(actual, golden) << entry.path();
  }
}

TEST(Diagnostics, EveryRuleHasAGoldenFileAndARowInTheManual) {
  const std::string manual = read_file(source_folder() / "docs/diagnostics.md");
  for (const std::string_view code : kRuleCodes) {
    EXPECT_THAT(read_file(golden_folder() / fmt::format("{}.uir", code)),
                HasSubstr(fmt::format("[{}]: ", code)));
    EXPECT_THAT(manual, HasSubstr(fmt::format("| `{}` |", code)));
  }
}

}  // namespace
}  // namespace uir::test
