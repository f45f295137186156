#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/sql.hpp"

namespace uir::server {

/// Whoever uses a server that has no accounts. No account may take this login.
inline constexpr std::string_view kLocalLogin = "local";

struct Account {
  std::string login;
  std::string name;
  bool instructor = false;
  bool dropped = false;  ///< Off the roster: the work is kept, and the tokens do not work.

  std::string_view role() const { return instructor ? "instructor" : "student"; }
  bool is_local() const { return login == kLocalLogin; }
  /// The local user plays both parts, so that deadlines and attempts can be tried out too.
  bool is_bound_by_terms() const { return !instructor || is_local(); }
};

/// In lower case. Refuses anything but the letters, digits and punctuation of an email address.
std::string canonical_login(std::string_view text);

bool has_accounts(Sql& sql);

/// By login.
std::vector<Account> list_accounts(Sql& sql);

std::optional<Account> find_account(Sql& sql, std::string_view login);
/// Refuses an unknown login.
Account account_named(Sql& sql, std::string_view login);

/// Adds the account, or replaces the one with its login.
void save_account(Sql& sql, const Account& account);

/// A new token, of which only the hash is kept.
std::string issue_token(Sql& sql, const std::string& login);

/// Gives how many there were.
int revoke_tokens(Sql& sql, const std::string& login);

}  // namespace uir::server
