#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace uir::server {

/// A connection inside a transaction. See store::Database.
using Sql = SQLite::Database;

/// One more connection to a database that store::Database has made.
inline Sql open_for_reading(const std::string& path) {
  constexpr int kBusyMilliseconds = 60'000;
  return {path, SQLite::OPEN_READONLY, kBusyMilliseconds};
}

/// Bytes to bind as a BLOB. They must outlive the statement.
struct Blob {
  std::string_view bytes;
};

/// A statement with its parameters bound. An empty optional is NULL, both ways.
class Rows {
 public:
  template <class... Args>
  Rows(Sql& sql, const std::string& query, const Args&... args) : statement_(sql, query) {
    restart(args...);
  }

  template <class... Args>
  void restart(const Args&... args) {
    statement_.tryReset();
    [[maybe_unused]] int index = 0;
    (bind(++index, args), ...);
  }

  /// Reads the next row's columns, or says that there is none.
  template <class... Columns>
  bool read(Columns&... columns) {
    if (!statement_.executeStep()) return false;
    [[maybe_unused]] int index = 0;
    (take(statement_.getColumn(index++), columns), ...);
    return true;
  }

 private:
  template <class T>
  void bind(int index, const T& value) {
    if constexpr (std::is_same_v<T, Blob>) {
      statement_.bindNoCopy(index, static_cast<const void*>(value.bytes.data()),
                            static_cast<int>(value.bytes.size()));
    } else if constexpr (std::is_integral_v<T>) {
      statement_.bind(index, static_cast<int64_t>(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? bind(index, *value) : statement_.bind(index);
    } else {
      statement_.bind(index, value);
    }
  }

  template <class T>
  static void take(const SQLite::Column& column, T& target) {
    if constexpr (std::is_integral_v<T>) {
      target = static_cast<T>(column.getInt64());
    } else if constexpr (std::is_floating_point_v<T>) {
      target = column.getDouble();
    } else if constexpr (requires { target.has_value(); }) {
      target.reset();
      if (!column.isNull()) take(column, target.emplace());
    } else {
      target = column.getString();
    }
  }

  SQLite::Statement statement_;
};

/// Gives the number of rows changed.
template <class... Args>
int execute(Sql& sql, const std::string& query, const Args&... args) {
  Rows(sql, query, args...).read();
  return sql.getChanges();
}

/// Gives the new row's id.
template <class... Args>
int64_t insert(Sql& sql, const std::string& query, const Args&... args) {
  execute(sql, query, args...);
  return sql.getLastInsertRowid();
}

/// The first column of the first row, or T's zero if there is none.
template <class T = int64_t, class... Args>
T select(Sql& sql, const std::string& query, const Args&... args) {
  T value{};
  Rows(sql, query, args...).read(value);
  return value;
}

template <class T>
std::optional<T> first_of(std::vector<T> rows) {
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

}  // namespace uir::server
