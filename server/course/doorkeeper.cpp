#include "course/doorkeeper.hpp"

#include "base/sha256.hpp"

namespace uir::server {

Doorkeeper::Doorkeeper(const std::filesystem::path& database)
    : connection_(open_for_reading(database)), lookup_(connection_, R"(
        SELECT login, name, instructor, dropped FROM (SELECT 1 FROM accounts LIMIT 1)
        LEFT JOIN tokens ON sha256 = ? LEFT JOIN accounts USING (login))") {}

Doorkeeper::Finding Doorkeeper::look_up(std::string_view token) {
  const std::string hash = sha256(token);
  const std::lock_guard lock(mutex_);
  lookup_.restart(hash);
  Finding finding;
  // To the end of its one row, which ends the read transaction.
  for (Account a; lookup_.read(a.login, a.name, a.instructor, a.dropped);) {
    finding.has_accounts = true;
    if (!a.login.empty()) finding.holder = a;
  }
  return finding;
}

}  // namespace uir::server
