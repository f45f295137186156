#include <gmock/gmock.h>

#include <random>

#include "base/text.hpp"
#include "language/programs.hpp"
#include "support/workspace.hpp"
#include "syntax/statement.hpp"

namespace uir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string as_utf16(std::u16string_view text, bool little_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(little_endian ? unit : unit >> 8);
    bytes += static_cast<char>(little_endian ? unit >> 8 : unit);
  }
  return bytes;
}

TEST(Reader, EveryWayOfSavingGivesTheSameError) {
  const std::u16string wide = u"# é 𝛑\r\n%a = add 1 2\r\n%b = add %a 1.0\r\n";
  for (const std::string& saved :
       {std::string("# é 𝛑\n%a = add 1 2\n%b = add %a 1.0"),
        std::string("\xEF\xBB\xBF# é 𝛑\r\n%a = add 1 2\r\n%b = add %a 1.0\r\n"),
        as_utf16(wide, true), as_utf16(wide, false)}) {
    const auto errors = errors_in(saved);
    ASSERT_EQ(errors.size(), 1);
    EXPECT_EQ(errors[0].at.line, 3);
    EXPECT_EQ(errors[0].at.column, 13);
    EXPECT_EQ(errors[0].at.excerpt, "%b = add %a 1.0");
  }
}

TEST(Reader, JunkIsNamedAndPlaced) {
  const auto latin1 = errors_in("%a = const 1\n# caf\xE9\n");
  ASSERT_EQ(latin1.size(), 1);
  EXPECT_THAT(latin1[0].message, HasSubstr("0xE9"));
  EXPECT_EQ(latin1[0].at.column, 6);
  EXPECT_THAT(errors_in(as_utf16(u"%a = const 1", true).substr(2))[0].help, HasSubstr("UTF-16"));
  EXPECT_THAT(errors_in("%a = const 1\r%b = const 2")[0].message, HasSubstr("carriage return"));
}

TEST(Reader, OldMacLineEndsCannotHideAProgramInAComment) {
  EXPECT_THAT(codes_in("# a test\r%t = assert 1 2\r"), ElementsAre("bad-character@1"));
}

TEST(Reader, ReportsIndependentErrorsAndExcusesTheirUsers) {
  EXPECT_THAT(codes_in("%a = add 1 1.0\n%b = add %a 1\n%c = add 1 [\n%d = mul %c %b\n%e = nop\n"),
              ElementsAre("dtype-mismatch@1", "syntax@3", "unknown-op@5"));
  EXPECT_THAT(codes_in("%a = add 1 ] %b = %a\n%c = add\n1 true", kOfficial),
              ElementsAre("syntax@1", "dtype-mismatch@3"));
}

TEST(Reader, OfficialBindingsIgnoreLines) {
  const Source source("", "%a\n= add # one\n 0x1F[1]%b=%a  # two\n# tail\n");
  EXPECT_EQ(print(read_listing(source, Dialect::Official)),
            "# one\n%a = add 0x1F [1]\n%b = %a  # two\n# tail\n");
  EXPECT_THAT(codes_in("%a # no\n= 1", kOfficial), ElementsAre("syntax@1"));
}

TEST(Reader, ADialectLineCountsUnlessTheOptionIsGiven) {
  const std::string text = "# a test\r\n#  dialect:  official \r\n%a = div -7 2\r\n";
  EXPECT_EQ(load_text(text).dialect(), Dialect::Official);
  EXPECT_EQ(load_text(text, {.dialect = Dialect::Draft}).dialect(), Dialect::Draft);
  EXPECT_EQ(load_text("%a = div -7 2 # dialect: official").dialect(), Dialect::Draft);
}

TEST(Reader, AMisspelledDialectIsNotTakenForTheDraft) {
  EXPECT_THAT(codes_in("# dialect: offical\n%a = div -7 2"), ElementsAre("syntax@1"));
  EXPECT_THAT(codes_in("# dialect: the two differ here\n%a = div -7 2"), IsEmpty());
}

TEST(Literals, AreRoundedToDoubleFirst) {
  const auto bits = [](const char* word) { return parse_literal(word, Dialect::Draft)->bits; };
  EXPECT_EQ(bits("1.0000000596046447753906250001"), to_bits(1.0F));
  EXPECT_EQ(bits("-1e999"), 0xFF800000);
  EXPECT_EQ(bits("-1e-999"), 0x80000000);
  for (const char* word : {"+1", "0x10", "1e", ".", "-", "-nan", "infinity", "1.5f", "0x1p3"}) {
    EXPECT_FALSE(parse_literal(word, Dialect::Draft)) << word;
  }
}

TEST(Literals, ReadBackAsPrinted) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const Bits bits = trial == 0 ? 0x15AE43FD : random();
    const auto read = parse_literal(literal_text(DType::F32, bits), Dialect::Draft);
    ASSERT_TRUE(read && read->dtype == DType::F32 && same_bits(DType::F32, read->bits, bits))
        << bits;
  }
}

TEST(Limits, AreErrorsThatNameTheirOption) {
  const Workspace workspace;
  const auto expect_error = [&](const std::string& program, const char* options,
                                const char* named) {
    workspace.write("big.uir", program);
    const ShellResult result = workspace.shell(fmt::format("uir-oracle run big.uir {}", options));
    EXPECT_EQ(result.exit, 3) << program;
    EXPECT_THAT(result.err, testing::AllOf(StartsWith("error:"), HasSubstr(named)));
  };
  expect_error("%a = const 1\n", "--max-file-size 5", "--max-file-size");
  expect_error("%a = expand 1 shape=[99999999999999999999999 4294967296]", "", "--max-elements");
  expect_error("%a = " + std::string(100000, '['), "--dialect official", "--max-nesting");

  std::string doubling = "%f0 = param 0 dtype=i32\n";
  for (int depth = 1; depth <= 60; ++depth) {
    doubling +=
        fmt::format("%x{0} = add %f0 1\n%y{0} = call %f{1} %x{0}\n%f{0} = call %f{1} %y{0}\n",
                    depth, depth - 1);
  }
  expect_error(doubling + "%z = call %f60 0\n%t = assert %z 0", "--max-nodes 20000", "--max-nodes");
}

TEST(Files, ThatCannotBeReadAreErrors) {
  const Workspace workspace;
  EXPECT_THAT(workspace.shell("uir-oracle run absent.uir").err, HasSubstr("absent.uir: No such"));
  EXPECT_EQ(workspace.shell("uir-oracle run .").exit, 3);
  EXPECT_EQ(workspace.shell("echo '%t = assert 1 2' | uir-oracle run -").exit, 1);
}

TEST(Text, IsMadeSafeToPrint) {
  EXPECT_EQ(printable("a\x1B[2J\xFF\r\n\té"), "a\uFFFD[2J\uFFFD\n\té");
}

}  // namespace
}  // namespace uir::test
