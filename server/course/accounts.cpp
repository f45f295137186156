#include "course/accounts.hpp"

#include <algorithm>
#include <cctype>

#include "base/sha256.hpp"
#include "common/refusal.hpp"
#include "common/secret.hpp"

namespace uir::server {
namespace {

constexpr size_t kMaxLogin = 100;

template <class... Args>
std::vector<Account> select_accounts(Sql& sql, const std::string& rest, const Args&... args) {
  std::vector<Account> accounts;
  Rows rows(sql, "SELECT login, name, instructor, dropped FROM accounts " + rest, args...);
  for (Account a; rows.read(a.login, a.name, a.instructor, a.dropped);) accounts.push_back(a);
  return accounts;
}

}  // namespace

std::string canonical_login(std::string_view text) {
  std::string login(text);
  std::ranges::transform(login, login.begin(), [](unsigned char c) { return std::tolower(c); });
  if (login.empty() || login.size() > kMaxLogin ||
      login.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._@+-'") != std::string::npos) {
    throw Refusal(Http::BadRequest,
                  "`{}` is not a login, which has up to {} ASCII letters, digits and ._@+-'",
                  text.substr(0, kMaxLogin), kMaxLogin);
  }
  if (login == kLocalLogin) throw Refusal(Http::BadRequest, "the login `{}` is reserved", login);
  return login;
}

bool has_accounts(Sql& sql) { return select<bool>(sql, "SELECT 1 FROM accounts"); }

std::vector<Account> list_accounts(Sql& sql) { return select_accounts(sql, "ORDER BY login"); }

std::optional<Account> find_account(Sql& sql, std::string_view login) {
  return first_of(select_accounts(sql, "WHERE login = ?", canonical_login(login)));
}

Account account_named(Sql& sql, std::string_view login) {
  if (auto found = find_account(sql, login)) return std::move(*found);
  throw Refusal(Http::NotFound, "there is no account `{}`", login);
}

void save_account(Sql& sql, const Account& account) {
  execute(sql, R"(INSERT INTO accounts (login, name, instructor, dropped) VALUES (?1, ?2, ?3, ?4)
                  ON CONFLICT DO UPDATE SET name = ?2, instructor = ?3, dropped = ?4)",
          account.login, account.name, account.instructor, account.dropped);
}

std::string issue_token(Sql& sql, const std::string& login) {
  // Random enough that a fast hash is all it needs.
  std::string token = "uir_" + random_secret();
  execute(sql, "INSERT INTO tokens (sha256, login) VALUES (?, ?)", sha256(token), login);
  return token;
}

int revoke_tokens(Sql& sql, const std::string& login) {
  return execute(sql, "DELETE FROM tokens WHERE login = ?", login);
}

}  // namespace uir::server
