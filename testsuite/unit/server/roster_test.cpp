#include "classroom.hpp"
#include "common/csv.hpp"
#include "common/refusal.hpp"
#include "course/roster_file.hpp"

namespace uir::server {
namespace {

std::string students_in(const std::string& csv) {
  try {
    std::string text;
    for (const Account& a : read_roster(csv, {}).students) text += a.login + "=" + a.name + "|";
    return text;
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

TEST(RosterFile, ReadsWhatSpreadsheetsSave) {
  for (const char* csv : {
           "login,name\nada,Ada Núñez\nbob,Bob Li\n",
           "\xEF\xBB\xBFLogin,Name\r\nADA,Ada Núñez\r\nbob,Bob Li",
           "login,name\nada,Ada Núñez\nbob,Bob Li\nTotal,2\n",
           "login,name\rada,Ada Núñez\rbob,Bob Li\r",
           "sep=;\nname;user name;mark\nAda Núñez;ada;1,5\nBob Li;bob;2\n",
           "NetID\tFull name\nada\tAda Núñez\nbob\tBob Li\n",
           "Compilers, spring,\n,,\nlogin,name,\n\nada,Ada Núñez,\nbob,Bob Li,\n,,\n",
           "login,name\n ada\xC2\xA0, \"Ada\nNúñez\"\nbob,Bob  Li\n",
           "Last Name,First Name,Email,Username\nNúñez,Ada,a@x.test,ada\nLi,Bob,b@x.test,bob\n",
           "Student,ID,SIS Login ID\n  Points Possible,,\nAda Núñez,1,ada\nBob Li,2,bob\n",
           "login,name\nada,Ada Núñez\nlogin,name\nada,Ada Núñez\nbob,Bob Li\n",
       }) {
    EXPECT_EQ(students_in(csv), "ada=Ada Núñez|bob=Bob Li|") << csv;
  }
  EXPECT_EQ(students_in(std::string("\xFF\xFEi\0d\0\n\0a\0", 10)), "a=|");
  EXPECT_EQ(students_in("email,name\no'b@x.test,\"O'B, \"\"Bo\"\"\"\n"), "o'b@x.test=O'B, \"Bo\"|");
}

TEST(RosterFile, NamesWhatItWillNotGuess) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ada,Ada\n", "no column is headed `login`"},
      {"login,name\n", "no students"},
      {"login,name\r\n\r\n,Ada\r\n", "row 3: `Ada` has no login"},
      {"login,name\nada,Ada\nAda,Adam\n", "row 3: `ada` is the login of both"},
      {"login,name\nada,N\xFA\xF1"
       "ez\n",
       "save the file as CSV UTF-8"},
      {"name,login\nLi, Bob,bob\n", "row 2: it has more cells"},
      {"login,name\nada,\"Ada\nbob,Bob\n", "row 2: a quote is never closed"},
      {"id,name\n1.23E+11,Ada\n", "has rounded the login"},
      {"login,name\nada l,Ada\n", "`ada l` is not a login"},
      {"login,name\nada,\x1B[1mAda\n", "has a control character"},
      {"login,Login\na,b\n", "two columns"},
      {"PK\3\4", "workbook"}};
  for (const auto& [csv, complaint] : cases) EXPECT_THAT(students_in(csv), HasSubstr(complaint));
}

TEST(Csv, CellsStayText) {
  EXPECT_EQ(csv_line({"=1+1", " @x", "-2", "a,\"b\"", std::string("\0\xFF", 2), "", "1.5"}),
            "'=1+1,' @x,'-2,\"a,\"\"b\"\"\",\xEF\xBF\xBD\xEF\xBF\xBD,,1.5\r\n");
}

using Accounts = Classroom;

TEST_F(Accounts, ARosterCanBeImportedAgainAsStudentsJoinAndDrop) {
  serve("--workers 0");
  const Client prof = account("prof", "instructor");
  const auto import = [&](const std::string& rows, const std::string& options = "") {
    work.write("roster.csv", "login,name\n" + rows);
    return server("roster roster.csv " + options);
  };
  const std::vector<CsvRow> tokens = parse_csv(import("ada,Ada\nbob,Bob\n").out, ',');
  const Client ada{port, tokens.at(1).at(2)};
  const Client bob{port, tokens.at(2).at(2)};
  EXPECT_EQ(ada.get("me")["name"], "Ada");

  EXPECT_THAT(import("ada,Ada\n", "--dry-run").err, HasSubstr("dropped: bob"));
  EXPECT_EQ(bob.get("me")["role"], "student");
  const auto second = import("ada,Ada L\ncy,Cy\nprof,Prof\n");
  EXPECT_THAT(second.err, HasSubstr("1 joined, 0 returned, 1 renamed, 1 dropped"));
  EXPECT_THAT(second.out, Not(HasSubstr("ada")));
  EXPECT_EQ(ada.get("me")["name"], "Ada L");
  EXPECT_THAT(bob.request("GET", "me").detail(), HasSubstr("no longer on the roster"));
  EXPECT_EQ(prof.get("me")["role"], "instructor");

  EXPECT_THAT(import("bob,Bob\n").err, HasSubstr("would drop 2 of the 2"));
  EXPECT_THAT(import("bob,Bob\n", "--add-only").err, HasSubstr("1 returned, 0 renamed, 0 dropped"));
  EXPECT_EQ(bob.get("me")["login"], "bob");

  EXPECT_EQ(import("dee,Dee\n", "--add-only >/dev/full").exit, 3);
  EXPECT_THAT(admin("account list"), Not(HasSubstr("dee")));
}

TEST_F(Accounts, TokensAreStoredHashedAndCanBeRevoked) {
  serve("--workers 0");
  EXPECT_EQ(anyone().get("me")["accounts"], false);
  const Client ada = account("ada");
  EXPECT_EQ(anyone().request("GET", "me").status, 401);
  EXPECT_EQ(work.shell("cat class.db* | grep -c " + ada.token.substr(4)).out, "0\n");
  EXPECT_EQ(server("account add ADA").exit, 3);

  const std::string printed = admin("account token ada");
  const Client again{port, printed.substr(0, printed.size() - 1)};
  EXPECT_EQ(ada.request("GET", "me").status, 401);
  admin("account role ada --to instructor");
  EXPECT_EQ(again.get("me")["role"], "instructor");
  admin("account revoke ada");
  EXPECT_EQ(again.request("GET", "me").status, 401);
  EXPECT_EQ(anyone().request("GET", "me").status, 401);
}

}  // namespace
}  // namespace uir::server
