#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "support/workspace.hpp"

namespace uir::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// One installation for all the tests. It is moved afterwards, as an unpacked tarball is.
class Installed : public ::testing::Test {
 protected:
  void SetUp() override {
    if (workspace_) return;
    workspace_ = std::make_unique<Workspace>();
    output_of(fmt::format("'{}' --install '{}' --prefix \"$PWD/first\" && mv first 'the prefix'",
                          UIR_CMAKE, program_folder().parent_path().string()));
  }

  static void TearDownTestSuite() { workspace_.reset(); }

  /// The command must succeed. `$P` is the prefix.
  static std::string output_of(const std::string& command) {
    const ShellResult result =
        workspace_->shell("P=\"$PWD/the prefix\"; PATH=\"$P/bin:$PATH\"; " + command);
    EXPECT_EQ(result.exit, 0) << command << '\n' << result.out << result.err;
    return result.out;
  }

  /// What bash offers for the last of these words.
  static std::string completions(const std::string& words) {
    workspace_->write("complete.sh", R"(source "$1/share/bash-completion/completions/$2"
      COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
      "_$2" "$2" "${!#}"
      echo -n "${COMPREPLY[*]}")");
    return output_of("bash complete.sh \"$P\" " + words);
  }

  static inline std::unique_ptr<Workspace> workspace_;
};

TEST_F(Installed, ChecksAnExample) {
  EXPECT_THAT(output_of("uir-oracle check --json \"$P/share/uir/examples/matmul.uir\""),
              HasSubstr(R"("verdict":"pass")"));
}

TEST_F(Installed, GradesOnTheSuiteThatLiesBesideIt) {
  workspace_->write("the prefix/share/uir/suite/only_installed.uir",
                    "# expect: pass\n%a = add 1 2\n%ok = assert %a 3\n");
  EXPECT_THAT(output_of("uir-oracle grade --compiler uir-oracle -k only_installed --format json"),
              HasSubstr(R"("passed":1,)"));
  output_of(fmt::format("diff -r -x only_installed.uir \"$P/share/uir/suite\" '{}'",
                        (source_folder() / "testsuite/conformance").string()));
}

TEST_F(Installed, ServesThePage) {
  EXPECT_THAT(output_of(R"(mkfifo started
                           uir-server serve --port 0 >started &
                           read -r _ _ url <started
                           curl --silent "$url/"
                           kill $! && wait $!)"),
              HasSubstr("<title>uir oracle</title>"));
}

TEST_F(Installed, HasManualPagesWithEachCommandsOptions) {
  EXPECT_THAT(output_of("man --warnings \"$P/share/man/man1/uir-oracle.1\" 2>&1"),
              AllOf(HasSubstr("uir-oracle grade [OPTIONS]"), HasSubstr("--dialect draft|official"),
                    Not(HasSubstr("troff:"))));
  EXPECT_THAT(output_of("man \"$P/share/man/man1/uir-server.1\""),
              HasSubstr("uir-server account add"));
}

TEST_F(Installed, CompletesCommandsOptionsAndChoices) {
  EXPECT_EQ(completions("uir-oracle rend"), "render render-cuda");
  EXPECT_EQ(completions("uir-oracle grade --week 2 --fail"), "--failed --fail-fast");
  EXPECT_EQ(completions("uir-oracle check a.uir --dialect ''"), "draft official");
  EXPECT_EQ(completions("uir-oracle check ''"), "");
  EXPECT_EQ(completions("uir-server account ad"), "add");
}

TEST_F(Installed, IsALibraryForCMake) {
  output_of(fmt::format(
      "'{0}' -S \"$P/share/uir/examples/library\" -B example -G Ninja -DCMAKE_PREFIX_PATH=\"$P\" "
      "-DCMAKE_CXX_COMPILER='{1}' -DCMAKE_EXE_LINKER_FLAGS='{2}' && '{0}' --build example",
      UIR_CMAKE, UIR_CXX, UIR_LINK_FLAGS));
  EXPECT_EQ(output_of("example/evaluate"), "1.0\n");
}

}  // namespace
}  // namespace uir::test
