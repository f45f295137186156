#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>

#include "course/accounts.hpp"

namespace uir::server {

/// Says whose a token is, as of this moment. Every request asks, so it keeps a connection and a
/// prepared statement: parsing the SQL took longer than running a small program.
class Doorkeeper {
 public:
  explicit Doorkeeper(const std::filesystem::path& database);

  struct Finding {
    bool has_accounts = false;
    std::optional<Account> holder;
  };

  /// Any number of threads may call it.
  Finding look_up(std::string_view token);

 private:
  std::mutex mutex_;
  Sql connection_;
  Rows lookup_;
};

}  // namespace uir::server
