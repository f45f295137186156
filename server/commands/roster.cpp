#include "base/files.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/options.hpp"
#include "common/csv.hpp"
#include "common/refusal.hpp"
#include "course/enrolment.hpp"
#include "course/roster_file.hpp"
#include "store/database.hpp"

namespace uir::server {
namespace {

Roster open_roster(const std::string& file, const std::optional<std::string>& login_column) {
  try {
    return read_roster(read_file(file, {.file_size = 16 << 20}), login_column);
  } catch (const Refusal& refusal) {
    throw Undecided("{}: {}", file, refusal.what());
  }
}

/// That is what the wrong file does, or the right one with its logins in another column.
void refuse_mass_drop(const std::vector<Account>& accounts, const Enrolment& plan) {
  const size_t enrolled =
      std::ranges::count_if(accounts, [](auto& a) { return !a.instructor && !a.dropped; });
  if (plan.dropped.size() < 2 || 2 * plan.dropped.size() <= enrolled) return;
  throw Undecided(
      "this would drop {} of the {} students; give --add-only to keep them, or --force if they "
      "have "
      "really left",
      plan.dropped.size(), enrolled);
}

/// Prints each new student's token. They are shown only this once, so none is kept unless printed.
void enrol(Sql& sql, const Enrolment& plan) {
  for (const auto* group : {&plan.joined, &plan.returned, &plan.renamed, &plan.dropped}) {
    for (const Account& account : *group) save_account(sql, account);
  }
  std::string csv = csv_line({"login", "name", "token"});
  for (const Account& a : plan.joined)
    csv += csv_line({a.login, a.name, issue_token(sql, a.login)});
  if (std::fputs(csv.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw Undecided("cannot write the tokens to standard output, so nothing was changed");
  }
}

}  // namespace

int roster_command(CommandLine& line) {
  std::string file;
  std::optional<std::string> login_column;
  bool dry_run = false;
  bool add_only = false;
  bool force = false;
  line.required("FILE", file, "CSV, with a login or email column");
  line.option("--login-column", login_column, "The heading of the logins");
  line.flag("--dry-run", dry_run, "Only say what would change");
  line.flag("--add-only", add_only, "Drop nobody");
  line.flag("--force", force, "Allow it to drop most of the class");
  const DatabaseOption database(line);
  line.parse();

  const Roster roster = open_roster(file, login_column);
  const Enrolment plan = store::Database(database.path()).write([&](Sql& sql) {
    const std::vector<Account> accounts = list_accounts(sql);
    Enrolment planned = plan_enrolment(accounts, roster.students);
    if (add_only) planned.dropped.clear();
    if (!dry_run && !force) refuse_mass_drop(accounts, planned);
    if (!dry_run) enrol(sql, planned);
    return planned;
  });
  for (const Account& account : plan.dropped) fmt::print(stderr, "dropped: {}\n", account.login);
  fmt::print(stderr, "{}, by the column `{}`: {} joined, {} returned, {} renamed, {} dropped{}\n",
             counted(roster.students.size(), "student"), printable(roster.login_column),
             plan.joined.size(), plan.returned.size(), plan.renamed.size(), plan.dropped.size(),
             dry_run ? " (a dry run: nothing was changed)" : "");
  return 0;
}

}  // namespace uir::server
