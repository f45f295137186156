#include "store/database.hpp"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <thread>

#include "base/undecided.hpp"

namespace uir::store {
namespace {

constexpr int kApplicationId = 0x75697230;  // "uir0"
constexpr int kBusyMilliseconds = 60'000;

constexpr auto kMigrations = std::to_array<std::string_view>({
#include "migrations.inc"
});

/// It will hold students' work, so it is for its owner alone. SQLite's side files copy the mode.
void create_private(const std::filesystem::path& path) {
  std::error_code reported_by_sqlite;
  std::filesystem::create_directories(path.parent_path(), reported_by_sqlite);
  const int file = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
}

std::unique_ptr<SQLite::Database> open_connection(const std::filesystem::path& path) {
  return std::make_unique<SQLite::Database>(
      path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX, kBusyMilliseconds);
}

/// How many migrations the file has had. Writes nothing.
size_t schema_version(SQLite::Database& connection, size_t newest) {
  SQLite::Statement query(connection, R"(
    SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
    FROM pragma_application_id, pragma_user_version)");
  query.executeStep();
  const size_t version = query.getColumn(1).getUInt();
  const bool used = version != 0 || query.getColumn(2).getInt() != 0;
  if (used && query.getColumn(0).getInt() != kApplicationId) {
    throw Undecided("it belongs to another program");
  }
  if (version > newest) {
    throw Undecided("it comes from a newer release (schema {}; this release knows {})", version,
                    newest);
  }
  return version;
}

/// Two processes that both make this switch would deadlock, so SQLite fails one without waiting.
void switch_to_wal(SQLite::Database& connection) {
  for (int waited = 0; connection.tryExec("PRAGMA journal_mode = WAL") == SQLITE_BUSY; ++waited) {
    if (waited == kBusyMilliseconds) throw Undecided("another process keeps it locked");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void checkpoint_on_close(SQLite::Database& connection, bool wanted) {
  sqlite3_db_config(connection.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, wanted ? 0 : 1,
                    nullptr);
}

}  // namespace

std::span<const std::string_view> migrations() { return kMigrations; }

Database::Database(std::filesystem::path path, std::span<const std::string_view> schema)
    : path_(std::move(path)) {
  try {
    // An absolute path cannot be taken for `:memory:` or a `file:` URI.
    path_ = std::filesystem::absolute(path_);
    create_private(path_);
    writer_ = open_connection(path_);
    checkpoint_on_close(*writer_, false);
    const bool current = schema_version(*writer_, schema.size()) == schema.size();
    checkpoint_on_close(*writer_, true);
    switch_to_wal(*writer_);
    writer_->exec("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    if (current) return;
    write([&](SQLite::Database& connection) {
      // Asked again, as another process may have migrated while we waited for the lock.
      const size_t version = schema_version(connection, schema.size());
      for (const std::string_view sql : schema.subspan(version)) connection.exec(std::string(sql));
      connection.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  kApplicationId, schema.size()));
    });
  } catch (const std::runtime_error& error) {
    throw Undecided("cannot use the database {}: {}", path_.string(), error.what());
  }
}

std::shared_ptr<SQLite::Database> Database::borrow_reader() {
  std::unique_ptr<SQLite::Database> reader;
  {
    const std::lock_guard lock(readers_mutex_);
    if (!idle_readers_.empty()) {
      reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
    }
  }
  if (!reader) {
    reader = open_connection(path_);
    reader->exec("PRAGMA query_only = ON");
  }
  return {reader.release(), [this](SQLite::Database* returned) {
            const std::lock_guard lock(readers_mutex_);
            idle_readers_.emplace_back(returned);
          }};
}

}  // namespace uir::store
