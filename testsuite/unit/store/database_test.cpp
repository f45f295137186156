#include "store/database.hpp"

#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "base/undecided.hpp"
#include "store/results.hpp"
#include "support/workspace.hpp"

namespace uir::store {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Rewrites every result, so that stopping halfway would show.
constexpr std::string_view kBulkyMigration = R"(
  UPDATE results SET name = 'migrated';
  CREATE TABLE ballast AS
    WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT 8000)
    SELECT zeroblob(1000) FROM counter;)";

std::vector<std::string_view> next_release(std::string_view migration) {
  std::vector<std::string_view> schema(migrations().begin(), migrations().end());
  schema.push_back(migration);
  return schema;
}

void record_named(Database& database, const std::string& name) {
  Report report;
  record(database, {.name = name}, report);
}

int64_t number(Database& database, const std::string& sql) {
  return database.read(
      [&](SQLite::Database& connection) { return connection.execAndGet(sql).getInt64(); });
}

template <class Body>
pid_t in_child(Body body) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    body();
    _exit(0);
  } catch (const std::exception&) {
    _exit(1);
  }
}

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

class DatabaseTest : public testing::Test {
 protected:
  void write_one_result() {
    Database database(path_);
    record_named(database, "original");
  }

  /// Past a megabyte a write fails, as on a full disk, and SIGXFSZ goes to `handler`.
  int migrate_on_a_small_disk(void (*handler)(int)) {
    return status_of(in_child([&] {
      const rlimit limit{1 << 20, 1 << 20};
      setrlimit(RLIMIT_FSIZE, &limit);
      std::signal(SIGXFSZ, handler);
      const Database database(path_, next_release(kBulkyMigration));
    }));
  }

  void expect_unmigrated_and_migratable() {
    {
      Database database(path_);
      EXPECT_EQ(find(database, 1).value().entry.name, "original");
      EXPECT_EQ(number(database, "SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    }
    Database database(path_, next_release(kBulkyMigration));
    EXPECT_EQ(find(database, 1).value().entry.name, "migrated");
  }

  test::Workspace workspace_;
  fs::path path_ = workspace_.path() / "results.db";
};

TEST_F(DatabaseTest, IsPrivateAndInWalMode) {
  Database database(workspace_.path() / "new" / "results.db");
  EXPECT_EQ(number(database, "SELECT journal_mode = 'wal' FROM pragma_journal_mode"), 1);
  EXPECT_EQ(fs::status(database.path()).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(DatabaseTest, ManyProcessesCreateItAndWriteAtOnce) {
  std::vector<pid_t> writers(8);
  for (pid_t& writer : writers) {
    writer = in_child([&] {
      for (int k = 0; k < 5; ++k) write_one_result();
    });
  }
  for (const pid_t writer : writers) EXPECT_EQ(status_of(writer), 0);
  Database database(path_);
  EXPECT_EQ(list(database, {.limit = 100}).size(), 40);
}

TEST_F(DatabaseTest, ThreadsShareOneHandle) {
  Database database(path_);
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int k = 0; k < 5; ++k) {
          record_named(database, "shared");
          EXPECT_GT(list(database, {}).size(), k);
        }
      });
    }
  }
  EXPECT_EQ(number(database, "SELECT count(*) FROM results"), 20);
}

TEST_F(DatabaseTest, AnExceptionRollsTheWriteBack) {
  write_one_result();
  Database database(path_);
  EXPECT_THROW(database.write([](SQLite::Database& connection) {
    connection.exec("DELETE FROM results");
    throw Undecided("halfway");
  }),
               Undecided);
  EXPECT_EQ(number(database, "SELECT count(*) FROM results"), 1);
}

TEST_F(DatabaseTest, ANewerReleaseIsRefusedUntouched) {
  // It was killed, so its last transactions are still in the log.
  status_of(in_child([&] {
    Database database(path_, next_release("CREATE TABLE later (x)"));
    record_named(database, "from the future");
    raise(SIGKILL);
  }));
  const std::string file = workspace_.read("results.db");
  const std::string log = workspace_.read("results.db-wal");
  EXPECT_THAT([&] { Database{path_}; }, ThrowsMessage<Undecided>(HasSubstr("newer release")));
  EXPECT_TRUE(workspace_.read("results.db") == file);
  EXPECT_TRUE(workspace_.read("results.db-wal") == log);
}

TEST_F(DatabaseTest, OtherFilesAreRefusedUntouched) {
  SQLite::Database(path_.string(), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
      .exec("CREATE TABLE recipes (x)");
  const std::string foreign = workspace_.read("results.db");
  EXPECT_THAT([&] { Database{path_}; }, ThrowsMessage<Undecided>(HasSubstr("another program")));
  EXPECT_TRUE(workspace_.read("results.db") == foreign);

  const fs::path text = workspace_.write("notes.txt", "%a = add 1 2\n");
  EXPECT_THAT([&] { Database{text}; }, ThrowsMessage<Undecided>(HasSubstr("not a database")));
  EXPECT_EQ(workspace_.read("notes.txt"), "%a = add 1 2\n");
}

TEST_F(DatabaseTest, AKillDuringAMigrationLosesNothing) {
  write_one_result();
  const int status = migrate_on_a_small_disk([](int /*signal*/) { raise(SIGKILL); });
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  expect_unmigrated_and_migratable();
}

TEST_F(DatabaseTest, AFullDiskDuringAMigrationLosesNothing) {
  write_one_result();
  const int status = migrate_on_a_small_disk(SIG_IGN);
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 1);
  expect_unmigrated_and_migratable();
}

}  // namespace
}  // namespace uir::store
