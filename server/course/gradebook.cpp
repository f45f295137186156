#include "course/gradebook.hpp"

#include <fmt/format.h>

#include "common/csv.hpp"
#include "course/ledger.hpp"

namespace uir::server {
namespace {

std::string number_cell(double value) { return fmt::format("{}", value); }

/// A 0 would be wrong for someone whose only work is in the queue, or met an error of ours.
std::string score_cell(const Record& record, const Standing& standing) {
  if (standing.score) return number_cell(*standing.score);
  return record.attempts.empty() ? "0" : "";
}

std::string status_cell(const Record& record, const Standing& standing) {
  if (record.overridden) return "overridden";
  if (standing.pending > 0) return "pending";
  if (standing.counted) return "graded";
  return record.attempts.empty() ? "missing" : "error";
}

CsvRow student_cells(const Account& student) {
  return {student.login, student.name, student.dropped ? "dropped" : "enrolled"};
}

}  // namespace

std::vector<Account> gradebook_students(Sql& sql) {
  std::vector<Account> students = list_accounts(sql);
  if (students.empty()) return {{std::string(kLocalLogin)}};
  std::erase_if(students, [](const Account& account) { return account.instructor; });
  return students;
}

std::string assignment_csv(Sql& sql, const std::string& assignment) {
  const Ledger ledger = load_ledger(sql, assignment);
  std::string csv =
      csv_line({"login", "name", "enrolment", "score", "points", "status", "attempts", "submission",
                "received", "late_percent", "override_by", "override_reason"});
  for (const Account& student : gradebook_students(sql)) {
    const Record& record = ledger.record_of(student.login);
    const Standing standing = ledger.standing(record);
    const auto& counted = standing.counted;
    const Override overridden = record.overridden.value_or(Override{});
    CsvRow row = student_cells(student);
    row.insert(
        row.end(),
        {score_cell(record, standing), number_cell(ledger.assignment.terms.points),
         status_cell(record, standing), std::to_string(standing.used),
         counted ? std::to_string(counted->id) : "", counted ? format_time(counted->received) : "",
         number_cell(rounded(100 * standing.late_penalty)), overridden.author, overridden.reason});
    csv += csv_line(row);
  }
  return csv;
}

std::string course_csv(Sql& sql) {
  CsvRow headings{"login", "name", "enrolment"};
  std::vector<Ledger> ledgers;
  for (const Assignment& assignment : list_assignments(sql)) {
    headings.push_back(assignment.name);
    ledgers.push_back(load_ledger(sql, assignment.name));
  }
  std::string csv = csv_line(headings);
  for (const Account& student : gradebook_students(sql)) {
    CsvRow row = student_cells(student);
    for (const Ledger& ledger : ledgers) {
      const Record& record = ledger.record_of(student.login);
      row.push_back(score_cell(record, ledger.standing(record)));
    }
    csv += csv_line(row);
  }
  return csv;
}

}  // namespace uir::server
