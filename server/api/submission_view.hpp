#pragma once

#include "course/ledger.hpp"
#include "course/submissions.hpp"

/// A submission as the API shows it. This is where hidden tests are kept from students.
namespace uir::server {

/// Its state and score. The ledger has its owner's record.
Json submission_summary(Sql& sql, const Ledger& ledger, const Submission& submission,
                        const Account& viewer);

/// With its build log and tests too, once it is done.
Json submission_details(Sql& sql, const Submission& submission, const Account& viewer);

}  // namespace uir::server
