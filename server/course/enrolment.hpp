#pragma once

#include <vector>

#include "course/accounts.hpp"

namespace uir::server {

/// What it takes for the accounts to match a roster. Each account is as it should be saved.
struct Enrolment {
  std::vector<Account> joined;
  std::vector<Account> returned;
  std::vector<Account> renamed;
  std::vector<Account> dropped;
};

/// Instructors are left alone, on the roster or off it.
Enrolment plan_enrolment(const std::vector<Account>& accounts, const std::vector<Account>& roster);

}  // namespace uir::server
