#include "store/results.hpp"

#include <gmock/gmock.h>

#include "report/json.hpp"
#include "support/workspace.hpp"

namespace uir::store {
namespace {

std::vector<int64_t> ids_of(const std::vector<Entry>& entries) {
  std::vector<int64_t> ids(entries.size());
  std::ranges::transform(entries, ids.begin(), &Entry::id);
  return ids;
}

TEST(Results, ComeBackAsTheyWentIn) {
  const test::Workspace workspace;
  Database database(workspace.path() / "results.db");
  Report report{
      .verdict = Verdict::Fail,
      .diagnostics = {{"some-rule", "wrong", {3, 4, 2, "%a = b", 3}, {{"see"}}, "mend it"}},
      .checks = {{"size", Status::Pass, "small"},
                 {"bits", Status::Fail, "differ", "fold-order", 7, {"note"}, "%p = 1"}},
      .dialect = Dialect::Official,
      .rules = Rules::Course,
      .seed = UINT64_MAX,
      .oracle_version = "1.2",
      .compiler_version = "clang 14",
      .milliseconds = {{"compile", 12.5}}};
  const Subject subject{"'; DROP TABLE results; --", "ada", std::string("%a\0\xff", 4), "int x;",
                        true};
  record(database, subject, report);

  const Result result = find(database, report.id.value()).value();
  EXPECT_EQ(result.report, nlohmann::json(report));
  EXPECT_EQ(nlohmann::json(result.report.get<Report>()), nlohmann::json(report));
  EXPECT_EQ(result.entry.name, subject.name);
  EXPECT_EQ(result.entry.summary, "bits: differ");
  EXPECT_EQ(result.subject.owner, "ada");
  EXPECT_EQ(result.subject.program, subject.program);
  EXPECT_EQ(result.subject.c, "int x;");
  EXPECT_TRUE(result.subject.c_submitted);
  EXPECT_EQ(database.read([](SQLite::Database& connection) {
    return connection.execAndGet("SELECT group_concat(name || ' ' || status) FROM checks")
        .getString();
  }),
            "bits fail,size pass");
  EXPECT_FALSE(find(database, 2));
}

TEST(Results, AreListedNewestFirstByOwnerAndPage) {
  const test::Workspace workspace;
  Database database(workspace.path() / "results.db");
  for (int k = 1; k <= 6; ++k) {
    Report report{.verdict = k == 4 ? Verdict::Invalid : Verdict::Pass};
    record(database, {.name = fmt::format("t{}%.uir", k), .owner = k % 2 == 0 ? "ada" : "bob"},
           report);
  }
  using testing::ElementsAre;
  EXPECT_THAT(ids_of(list(database, {.owner = "ada", .limit = 2})), ElementsAre(6, 4));
  EXPECT_THAT(ids_of(list(database, {.owner = "ada", .before = 4})), ElementsAre(2));
  EXPECT_THAT(ids_of(list(database, {.verdict = Verdict::Invalid})), ElementsAre(4));
  EXPECT_THAT(ids_of(list(database, {.name_part = "3%"})), ElementsAre(3));
  EXPECT_THAT(list(database, {.command = "grade"}), testing::IsEmpty());
}

}  // namespace
}  // namespace uir::store
