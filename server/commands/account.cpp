#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/options.hpp"
#include "common/csv.hpp"
#include "course/accounts.hpp"
#include "store/database.hpp"

namespace uir::server {
namespace {

int add_account(CommandLine& line) {
  std::string login;
  std::string name;
  std::string role = "student";
  line.required("LOGIN", login, "Letters, digits and the punctuation of an email address");
  line.option("--name", name, "The person's name");
  line.choice("--role", role, {"student", "instructor"}, "What they may do (default student)");
  const DatabaseOption database(line);
  line.parse();
  const Account account{canonical_login(login), printable(name), role == "instructor"};
  fmt::print("{}\n", store::Database(database.path()).write([&](Sql& sql) {
    if (find_account(sql, login)) {
      throw Undecided("`{0}` exists; `uir-server account token {0}` gives a new token",
                      account.login);
    }
    save_account(sql, account);
    return issue_token(sql, account.login);
  }));
  return 0;
}

int print_accounts(CommandLine& line) {
  const DatabaseOption database(line);
  line.parse();
  fmt::print("{}", csv_line({"login", "name", "role"}));
  for (const Account& a : store::Database(database.existing_path()).read(list_accounts)) {
    fmt::print("{}", csv_line({a.login, a.name, a.dropped ? "dropped" : std::string(a.role())}));
  }
  return 0;
}

/// Prints what `change` gives, once it is committed.
int change_account(CommandLine& line, const std::function<std::string(Sql&, Account)>& change) {
  std::string login;
  line.required("LOGIN", login, "An account's login");
  const DatabaseOption database(line);
  line.parse();
  fmt::print("{}\n", store::Database(database.existing_path()).write([&](Sql& sql) {
    return change(sql, account_named(sql, login));
  }));
  return 0;
}

int replace_token(CommandLine& line) {
  return change_account(line, [](Sql& sql, const Account& account) {
    revoke_tokens(sql, account.login);
    return issue_token(sql, account.login);
  });
}

int revoke_token(CommandLine& line) {
  return change_account(line, [](Sql& sql, const Account& account) {
    return "revoked " + counted(revoke_tokens(sql, account.login), "token");
  });
}

int change_role(CommandLine& line) {
  std::string role;
  line.choice("--to", role, {"student", "instructor"}, "The new role");
  return change_account(line, [&](Sql& sql, Account account) {
    if (role.empty()) throw Undecided("say which role, with --to");
    account.instructor = role == "instructor";
    account.dropped = false;
    save_account(sql, account);
    return fmt::format("{} has the role {}", account.login, role);
  });
}

}  // namespace

int account_command(CommandLine& line) {
  const std::vector<Command> commands{
      {"add", "Add an account, and print its token", add_account},
      {"list", "Print the accounts as CSV", print_accounts},
      {"token", "Print a new token, in place of the old", replace_token},
      {"revoke", "Revoke an account's token", revoke_token},
      {"role", "Make a student an instructor, or the reverse", change_role},
  };
  return line.dispatch(commands);
}

}  // namespace uir::server
