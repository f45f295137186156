#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace uir::store {

/// The SQL of this release's migrations. A database's version is how many of them it has had.
std::span<const std::string_view> migrations();

/// One SQLite file in WAL mode, safe to share between threads and with other processes.
class Database {
 public:
  /// Creates the file, or brings it up to date in one transaction. Throws Undecided, leaving the
  /// file untouched, if it is not ours or comes from a newer release.
  explicit Database(std::filesystem::path path,
                    std::span<const std::string_view> schema = migrations());

  const std::filesystem::path& path() const { return path_; }

  /// Calls `work(connection)` in a write transaction and gives its result, once that is on disk.
  /// An exception rolls everything back. `work` must not call write() again.
  template <class Work>
  auto write(Work&& work) {
    const std::lock_guard lock(writer_mutex_);
    // A busy timeout does not cover a read transaction that turns into a write.
    return transact(*writer_, SQLite::TransactionBehavior::IMMEDIATE, work);
  }

  /// Calls `work(connection)` on one snapshot, without waiting for writers.
  template <class Work>
  auto read(Work&& work) {
    const std::shared_ptr<SQLite::Database> reader = borrow_reader();
    return transact(*reader, SQLite::TransactionBehavior::DEFERRED, work);
  }

 private:
  template <class Work>
  static auto transact(SQLite::Database& connection, SQLite::TransactionBehavior behavior,
                       Work& work) {
    SQLite::Transaction transaction(connection, behavior);
    if constexpr (std::is_void_v<decltype(work(connection))>) {
      work(connection);
      transaction.commit();
    } else {
      auto result = work(connection);
      transaction.commit();
      return result;
    }
  }

  std::shared_ptr<SQLite::Database> borrow_reader();

  std::filesystem::path path_;
  std::mutex writer_mutex_;
  std::unique_ptr<SQLite::Database> writer_;
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<SQLite::Database>> idle_readers_;
};

}  // namespace uir::store
