#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/accounts.hpp"

namespace uir::server {

struct Roster {
  std::string login_column;  ///< The heading that the logins came from.
  std::vector<Account> students;
};

/// Reads CSV as spreadsheets and course platforms save it: with any of three separators, rows above
/// the headings, blank rows and other columns. Refuses, naming the row, whatever it would have to
/// guess at. `login_column` names the heading to use in place of the usual ones.
Roster read_roster(std::string bytes, const std::optional<std::string>& login_column);

}  // namespace uir::server
