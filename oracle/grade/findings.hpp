#pragma once

#include <span>
#include <string_view>

#include "cc/build.hpp"
#include "report/report.hpp"

namespace uir {

/// The row for one of uir-cc's checks, from those of the findings that belong to it. It quotes the
/// lines of `c` that they name.
Check row_of(cc::Check check, std::span<const cc::Finding> findings, std::string_view c);

/// Null if the run broke no rule.
const cc::Finding* first_fault(const cc::Run& run);

/// Whether a row's cause is a limit on time, which the next try might just meet.
bool ran_out_of_time(const Check& row);

}  // namespace uir
