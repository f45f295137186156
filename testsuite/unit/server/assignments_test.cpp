#include "base/sha256.hpp"
#include "classroom.hpp"
#include "course/assignment_file.hpp"

namespace uir::server {
namespace {

class Assignments : public Classroom {
 protected:
  AssignmentFile read(const std::string& toml) const {
    return read_assignment_file(work.write("a.toml", toml));
  }

  std::string complaint(const std::string& toml) const {
    try {
      read("name = 'a'\n" + toml);
    } catch (const Undecided& error) {
      return error.what();
    }
    return "";
  }
};

TEST_F(Assignments, ADeadlineIsReadInItsZone) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"2030-01-31T23:59:00", "2030-02-01T04:59:00Z"},
      {"2030-07-31 23:59:00", "2030-08-01T03:59:00Z"},
      {"'2030-01-31 23:59'", "2030-02-01T04:59:00Z"},
      {"2030-01-31T23:59:00+05:30", "2030-01-31T18:29:00Z"},
      {"'2030-01-31T23:59Z'", "2030-01-31T23:59:00Z"}};
  for (const auto& [written, utc] : cases) {
    const auto file =
        read("\xEF\xBB\xBFname = 'a'\r\ntimezone = 'America/New_York'\r\ndeadline = " + written);
    EXPECT_EQ(format_time(file.terms.deadline.value()), utc);
  }
}

TEST_F(Assignments, MistakesAreNamedWithTheirLine) {
  const std::string zone = "timezone = 'America/New_York'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hiden = ['x']", "a.toml:2: `hiden` is unknown"},
      {"[limits]\nhidden = 'x'", "a.toml:3: `hidden` is unknown"},
      {"deadline = 2030-01-31T23:59:00", "needs an offset"},
      {"deadline = 2030-01-31", "a time of day"},
      {zone + "deadline = 2030-03-10T02:30:00", "the clocks change"},
      {zone + "deadline = '2030-02-30 10:00'", "is not a date"},
      {"timezone = 'Mars'\ndeadline = 2030-01-31T23:59:00", "`Mars` is not a time zone"},
      {"attempts = 0", "whole number from 1"},
      {"attempts = 2.5", "whole number from 1"},
      {"points = nan", "number from 1"},
      {"counts = 'worst'", R"("best" or "last")"},
      {"[late]\ndays = 1", "needs a `deadline`"},
      {"title = “x”", "curly quotes"}};
  for (const auto& [toml, expected] : cases) EXPECT_THAT(complaint(toml), HasSubstr(expected));
}

TEST(LatePolicy, GoesByDaysBegunAfterTheGrace) {
  const Terms terms{.deadline = 0, .grace_minutes = 5, .late_days = 3, .late_percent_per_day = 40};
  const Instant due = 5 * kMinute;
  EXPECT_EQ(terms.late_penalty(due), 0);
  EXPECT_EQ(terms.late_penalty(due + 1), 0.4);
  EXPECT_EQ(terms.late_penalty(due + kDay), 0.4);
  EXPECT_EQ(terms.late_penalty(due + kDay + 1), 0.8);
  EXPECT_EQ(terms.late_penalty(due + 3 * kDay), 1);
  EXPECT_FALSE(terms.has_closed(due + 3 * kDay));
  EXPECT_TRUE(terms.has_closed(due + 3 * kDay + 1));
}

TEST_F(Assignments, TestsFreezeWhenItOpensAndTermsDoNot) {
  serve("--workers 0");
  const Client ada = account("ada");
  work.write("tests/extra.uir", "# expect: pass\n");
  open("opens = 2999-01-01T00:00:00Z");
  EXPECT_EQ(ada.get("assignments")["assignments"], Json::array());
  EXPECT_EQ(ada.request("GET", "assignments/hw/tests/1").status, 404);
  EXPECT_EQ(ada.submit(compiler("")).status, 404);

  work.shell("rm tests/extra.uir");
  open();
  work.write("tests/extra.uir", "# expect: pass\n");
  open("attempts = 2");
  const Json hw = ada.get("assignments/hw");
  EXPECT_EQ(hw["public_tests"], 3);
  EXPECT_EQ(hw["hidden_tests"], 1);
  EXPECT_EQ(hw["attempts_allowed"], 2);

  EXPECT_EQ(ada.submit(compiler("")).status, 202);
  EXPECT_THAT(server("assignment remove hw").err, HasSubstr("students have submitted"));
}

TEST_F(Assignments, ABrokenTestOrAnIdlePatternStopsItFromOpening) {
  work.write("tests/wrong.uir", "# expect: pass\n%a = assert 1 2\n");
  work.write("a.toml", "name = 'a'\nsuite = 'tests'\n");
  EXPECT_THAT(server("assignment open a.toml").err, HasSubstr("wrong: it expects `pass`"));
  work.write("a.toml", "name = 'a'\nsuite = 'tests'\nhidden = 'secret/*'\n");
  EXPECT_THAT(server("assignment open a.toml").err,
              HasSubstr("`secret/*` in `hidden` matches no test"));
  EXPECT_EQ(admin("assignment list"), "");
}

TEST_F(Assignments, AHiddenSuiteStaysHiddenInsideThePublicFolder) {
  work.write("tests/public.uir", "# expect: pass\n");
  work.write("tests/private/secret.uir", "# expect: pass\n");
  work.write("a.toml", "name = 'a'\nsuite = 'tests'\nhidden_suite = 'tests/private'\n");
  EXPECT_THAT(admin("assignment open a.toml"), HasSubstr("2 tests, 1 of them hidden"));
}

TEST_F(Assignments, GeneratedTestsAreHiddenAndFollowTheirSeed) {
  work.write("tests/week1/public.uir", "# expect: pass\n");
  const auto suite_of = [&](const std::string& name, const std::string& seed) {
    work.write("a.toml", "name = '" + name + "'\nsuite = 'tests'\n[generated]\ncount = 5\n" + seed);
    EXPECT_THAT(admin("assignment open a.toml"), HasSubstr("6 tests, 5 of them hidden"));
    return query("SELECT suite FROM assignments WHERE name = '" + name + "'");
  };
  EXPECT_EQ(suite_of("a", "seed = 'secret'"), suite_of("b", "seed = 'secret'"));
  EXPECT_NE(suite_of("c", ""), suite_of("d", ""));
}

TEST_F(Assignments, ItsCommandGradesThePublicTestsAsTheServerDoes) {
  serve();
  const Client ada = account("ada");
  open();
  work.write("local/tests.tgz", ada.request("GET", "assignments/hw/tests.tar.gz").body);
  work.write("local/compiler", "#!/bin/sh\n" + kLenientCompiler);
  const std::string command = ada.get("assignments/hw")["command"];
  const Json local =
      Json::parse(work.shell("cd local && tar xf tests.tgz && chmod +x compiler && " + command +
                             " --format json")
                      .out);
  const Json remote = ada.graded(compiler(kLenientCompiler));
  ASSERT_EQ(local["tests"].size(), 3);
  for (size_t k = 0; k < 3; ++k) {
    EXPECT_EQ(local["tests"][k]["name"], remote["tests"][k]["name"]);
    EXPECT_EQ(local["tests"][k]["verdict"], remote["tests"][k]["verdict"]);
  }
}

TEST_F(Assignments, DataFilesAreFrozenWithTheirTests) {
  const std::string bytes("\5\0\0\0", 4);
  const std::string url = "https://data.invalid/five";
  const auto reads = [&](const std::string& from) {
    return fmt::format("# expect: pass\n%b = buffer 1 dtype=i32 slot=0 url={} sha256={}\n", from,
                       sha256(bytes));
  };
  work.write("tests/five.bin", bytes);
  work.write("tests/near.uir", reads("five.bin"));
  work.write("tests/far.uir", reads(url));
  work.write("a.toml", "name = 'a'\nsuite = 'tests'\n");
  EXPECT_THAT(server("assignment open a.toml").err, HasSubstr(url));
  work.write("a.toml", "name = 'a'\nsuite = 'tests'\n[data]\n'" + url + "' = 'tests/five.bin'\n");
  admin("assignment open a.toml");
  work.shell("rm -r tests");
  serve();
  const std::string needs_it = R"(grep -q https "$2" || test -s "${2%/*}/five.bin")";
  EXPECT_EQ(anyone().graded(compiler(needs_it), "a")["score"], 100);
  EXPECT_EQ(anyone().get("assignments/a/tests/2")["files"], Json({{"five.bin", "BQAAAA=="}}));
}

TEST_F(Assignments, TheOfficialDialectHasItsOwnContract) {
  work.write("tests/floors.uir", "%q = div -7 2\n%ok = assert %q -4\n");
  work.write("tests/mismatch_truncates.uir", "%q = div -7 2\n%ok = assert %q -3\n");
  work.write("a.toml", "name = 'a'\nsuite = 'tests'\ndialect = 'official'\n");
  admin("assignment open a.toml");
  serve();
  const std::string script = R"(grep -q -e -4 "$1" && echo "MATCH $1" || echo "MISMATCH $1")";
  EXPECT_EQ(anyone().graded(pack({{"compile", script}}), "a")["score"], 100);
}

}  // namespace
}  // namespace uir::server
