#include <gmock/gmock.h>

#include "report/json.hpp"
#include "store/results.hpp"
#include "support/workspace.hpp"

namespace uir::store {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> first_column(SQLite::Database& connection, const std::string& sql) {
  std::vector<std::string> values;
  for (SQLite::Statement rows(connection, sql); rows.executeStep();) {
    values.push_back(rows.getColumn(0).getString());
  }
  return values;
}

/// For each table, a query that gives its rows with the columns that it has now.
constexpr const char* kRowQueries = R"(
  SELECT 'SELECT ' || group_concat('quote("' || c.name || '")', ' || ') || ' FROM ' || t.name ||
         ' ORDER BY 1'
  FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name)";

constexpr const char* kLayout = R"(
  SELECT printf('%s %s %s %d %d', t.name, c.name, c.type, c."notnull", c.pk)
  FROM sqlite_schema t LEFT JOIN pragma_table_info(t.name) c ORDER BY 1)";

std::vector<std::string> layout_of(Database& database) {
  return database.read(
      [](SQLite::Database& connection) { return first_column(connection, kLayout); });
}

void expect_opens_whole(const fs::path& release) {
  const test::Workspace workspace;
  const fs::path copy = workspace.path() / "release.db";
  fs::copy_file(release, copy);
  std::map<std::string, std::vector<std::string>> rows;
  {
    SQLite::Database before(copy.string(), SQLite::OPEN_READWRITE);
    for (const std::string& query : first_column(before, kRowQueries))
      rows[query] = first_column(before, query);
  }

  Database database(copy);
  database.read([&](SQLite::Database& after) {
    for (const auto& [query, expected] : rows)
      EXPECT_EQ(first_column(after, query), expected) << query;
    EXPECT_THAT(first_column(after, "PRAGMA foreign_key_check"), testing::IsEmpty());
  });
  Database fresh(workspace.path() / "fresh.db");
  EXPECT_EQ(layout_of(database), layout_of(fresh)) << "a released migration has been edited";

  const std::vector<Entry> checks = list(database, {.command = "check"});
  EXPECT_FALSE(checks.empty());
  for (const Entry& entry : checks) {
    EXPECT_EQ(find(database, entry.id).value().report.get<Report>().summary(), entry.summary);
  }
}

TEST(Releases, EachOnesDatabaseOpensWhole) {
  size_t releases = 0;
  for (const auto& file :
       fs::directory_iterator(test::source_folder() / "testsuite/unit/store/releases")) {
    SCOPED_TRACE(file.path());
    expect_opens_whole(file);
    ++releases;
  }
  EXPECT_GT(releases, 0);
}

}  // namespace
}  // namespace uir::store
