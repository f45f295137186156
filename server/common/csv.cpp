#include "common/csv.hpp"

#include <csv.h>

#include "base/text.hpp"
#include "common/refusal.hpp"

namespace uir::server {

std::vector<CsvRow> parse_csv(std::string_view text, char separator) {
  struct Table {
    std::vector<CsvRow> rows = {{}};
    int last_end = 0;
  } table;
  const auto on_cell = [](void* bytes, size_t size, void* state) {
    static_cast<Table*>(state)->rows.back().emplace_back(static_cast<char*>(bytes), size);
  };
  const auto on_row = [](int end, void* state) {
    auto& [rows, last_end] = *static_cast<Table*>(state);
    const bool rest_of_crlf = last_end == '\r' && end == '\n' && rows.back().empty();
    if (!rest_of_crlf) rows.emplace_back();
    last_end = end;
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, text.size() + 1);
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &table);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool closed = csv_fini(&parser, on_cell, on_row, &table) == 0;
  csv_free(&parser);
  if (!closed) {
    throw Refusal(Http::BadRequest, "row {}: a quote is never closed", table.rows.size());
  }
  return std::move(table.rows);
}

std::string csv_line(const CsvRow& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    std::string text = printable(cell);
    const size_t first = text.find_first_not_of(" \t\n");
    if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
    if (text.find_first_of(",;\t\n\"") == std::string::npos) {
      line += text;
      continue;
    }
    std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
    csv_write(quoted.data(), quoted.size(), text.data(), text.size());
    line += quoted;
  }
  return line + "\r\n";
}

}  // namespace uir::server
