#include "course/roster_file.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "common/csv.hpp"
#include "common/refusal.hpp"

namespace uir::server {
namespace {

using Headings = std::vector<std::string>;
using Column = std::optional<size_t>;

/// Without the white space around it, no-break spaces included, and on one line.
std::string tidy_cell(std::string_view cell) {
  std::string text;
  bool gap = false;
  while (!cell.empty()) {
    const auto [code, length, well_formed] = first_character(cell);
    if (well_formed && (code == ' ' || (code >= '\t' && code <= '\r') || code == 0xA0)) {
      gap = !text.empty();
    } else {
      if (std::exchange(gap, false)) text += ' ';
      text += cell.substr(0, length);
    }
    cell.remove_prefix(length);
  }
  return text;
}

/// "E-mail Address" and "email_address" are one heading.
std::string heading_key(std::string_view heading) {
  std::string key;
  for (const unsigned char c : heading) {
    if (std::isalnum(c) != 0 || c >= 0x80) key += static_cast<char>(std::tolower(c));
  }
  return key;
}

/// The column of the first of the headings that the row has.
Column find_column(const CsvRow& row, const Headings& headings) {
  for (const std::string& heading : headings) {
    const auto named = [&](const std::string& cell) { return heading_key(cell) == heading; };
    const auto found = std::ranges::find_if(row, named);
    if (found == row.end()) continue;
    if (std::ranges::count_if(row, named) > 1) {
      throw Refusal(Http::BadRequest, "two columns are headed `{}`", *found);
    }
    return found - row.begin();
  }
  return {};
}

struct Sheet {
  std::vector<CsvRow> rows;
  size_t headings = 0;
  size_t login = 0;
};

/// Of the separators under which some row has a login heading, takes the one that splits that row
/// the most.
Sheet find_sheet(const std::string& text, const Headings& login_headings) {
  std::optional<Sheet> best;
  std::exception_ptr trouble;
  for (const char separator : {',', ';', '\t'}) {
    std::vector<CsvRow> rows;
    try {
      rows = parse_csv(text, separator);
    } catch (const Refusal&) {
      trouble = std::current_exception();
    }
    for (CsvRow& row : rows) std::ranges::transform(row, row.begin(), tidy_cell);
    for (size_t index = 0; index < rows.size(); ++index) {
      const Column login = find_column(rows[index], login_headings);
      if (!login) continue;
      if (!best || rows[index].size() > best->rows[best->headings].size()) {
        best = Sheet{std::move(rows), index, *login};
      }
      break;
    }
  }
  if (best) return std::move(*best);
  if (trouble) std::rethrow_exception(trouble);
  throw Refusal(Http::BadRequest,
                "no column is headed `{}` or the like; add that heading, or name the column with "
                "--login-column",
                login_headings.front());
}

/// The sum that a spreadsheet puts under a table.
bool is_total(const std::string& login, const std::string& name) {
  const std::string key = heading_key(login);
  return (key == "total" || key == "totals" || key == "grandtotal") &&
         name.find_first_not_of("0123456789") == std::string::npos;
}

void require_text(const std::string& text) {
  for (std::string_view rest = text; !rest.empty();) {
    const auto [code, length, well_formed] = first_character(rest);
    if (!well_formed) {
      throw Refusal(Http::BadRequest, "`{}` is not UTF-8; save the file as CSV UTF-8",
                    printable(text));
    }
    if (code < ' ')
      throw Refusal(Http::BadRequest, "`{}` has a control character", printable(text));
    rest.remove_prefix(length);
  }
}

class StudentReader {
 public:
  StudentReader(const CsvRow& headings, size_t login)
      : width_(headings.size()),
        login_(login),
        name_(find_column(headings, {"name", "fullname", "studentname", "student"})),
        given_(find_column(headings, {"firstname", "givenname", "first", "forename"})),
        family_(find_column(headings, {"lastname", "surname", "familyname", "last"})) {}

  std::optional<Account> read(const CsvRow& row) const {
    const std::string login = cell(row, login_);
    const std::string name = name_ && !(given_ && family_)
                                 ? cell(row, name_)
                                 : tidy_cell(cell(row, given_) + " " + cell(row, family_));
    // Canvas puts the latter under its headings.
    if (login.empty() && (name.empty() || name == "Points Possible")) return {};
    if (login.empty()) throw Refusal(Http::BadRequest, "`{}` has no login", name);
    if (is_total(login, name)) return {};
    require_text(login + " " + name);
    for (size_t extra = width_; extra < row.size(); ++extra) {
      if (row[extra].empty()) continue;
      throw Refusal(Http::BadRequest, "it has more cells than there are headings, from `{}` on",
                    row[extra]);
    }
    if (login.find("E+") != std::string::npos &&
        login.find_first_not_of("0123456789.,E+") == std::string::npos) {
      throw Refusal(Http::BadRequest,
                    "a spreadsheet has rounded the login to `{}`; format that column as text",
                    login);
    }
    return Account{canonical_login(login), name};
  }

 private:
  static std::string cell(const CsvRow& row, Column column) {
    return column && *column < row.size() ? row[*column] : "";
  }

  size_t width_;
  size_t login_;
  Column name_;
  Column given_;
  Column family_;
};

}  // namespace

Roster read_roster(std::string bytes, const std::optional<std::string>& login_column) {
  if (bytes.starts_with("PK\3\4")) {
    throw Refusal(Http::BadRequest, "this is a workbook; save it as CSV UTF-8");
  }
  const Sheet sheet =
      find_sheet(decode_text(std::move(bytes)),
                 login_column ? Headings{heading_key(*login_column)}
                              : Headings{"login", "loginid", "sisloginid", "username", "netid",
                                         "email", "emailaddress", "userid", "studentid", "id"});
  const CsvRow& headings = sheet.rows[sheet.headings];
  const StudentReader reader(headings, sheet.login);
  Roster roster{headings[sheet.login]};
  std::map<std::string, std::string> names;
  for (size_t index = sheet.headings + 1; index < sheet.rows.size(); ++index) {
    if (sheet.rows[index] == headings) continue;  // Two exports, one after the other.
    try {
      const auto student = reader.read(sheet.rows[index]);
      if (!student) continue;
      const auto [known, is_new] = names.emplace(student->login, student->name);
      if (is_new) roster.students.push_back(*student);
      if (known->second != student->name) {
        throw Refusal(Http::BadRequest, "`{}` is the login of both `{}` and `{}`", student->login,
                      known->second, student->name);
      }
    } catch (const Refusal& refusal) {
      throw Refusal(refusal.status(), "row {}: {}", index + 1, refusal.what());
    }
  }
  if (roster.students.empty()) throw Refusal(Http::BadRequest, "the roster has no students");
  return roster;
}

}  // namespace uir::server
