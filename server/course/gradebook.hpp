#pragma once

#include <string>
#include <vector>

#include "course/accounts.hpp"

namespace uir::server {

/// Everyone who has a row in the gradebook: each student, whether or not they submitted anything,
/// and whether or not they have dropped.
std::vector<Account> gradebook_students(Sql& sql);

/// One assignment in detail.
std::string assignment_csv(Sql& sql, const std::string& assignment);

/// A column of scores for each assignment.
std::string course_csv(Sql& sql);

}  // namespace uir::server
