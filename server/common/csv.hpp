#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace uir::server {

using CsvRow = std::vector<std::string>;

/// The rows of a text, blank ones too, so that row N of a spreadsheet is element N - 1. Refuses a
/// quote that is never closed.
std::vector<CsvRow> parse_csv(std::string_view text, char separator);

/// One row with its CRLF. A cell that a spreadsheet would run as a formula gets a leading `'`.
std::string csv_line(const CsvRow& cells);

}  // namespace uir::server
