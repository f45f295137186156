#include "course/assignments.hpp"

#include "common/refusal.hpp"

namespace uir::server {
namespace {

constexpr std::string_view kTermsColumns =
    "title, points, opens, deadline, grace_minutes, late_days, late_percent_per_day, attempts, "
    "last_counts, limits";

template <class... Args>
std::vector<Assignment> select_assignments(Sql& sql, std::string_view rest, const Args&... args) {
  Rows rows(sql,
            fmt::format("SELECT name, dialect, rules, suite, selection, {} FROM assignments {}",
                        kTermsColumns, rest),
            args...);
  std::vector<Assignment> assignments;
  Assignment a;
  Terms& t = a.terms;
  std::string limits;
  while (rows.read(a.name, a.dialect, a.rules, a.suite, a.selection, t.title, t.points, t.opens,
                   t.deadline, t.grace_minutes, t.late_days, t.late_percent_per_day, t.attempts,
                   t.last_counts, limits)) {
    t.limits = Json::parse(limits);
    assignments.push_back(a);
  }
  return assignments;
}

/// `query` names kTermsColumns, and takes their values first.
template <class... Args>
void write_terms(Sql& sql, const std::string& query, const Terms& t, const Args&... args) {
  execute(sql, query, t.title, t.points, t.opens, t.deadline, t.grace_minutes, t.late_days,
          t.late_percent_per_day, t.attempts, t.last_counts, json_line(t.limits), args...);
}

}  // namespace

std::string Assignment::grade_command() const {
  return fmt::format("uir-oracle grade --compiler ./{} --dialect {} --rules {}{}",
                     dialect == "official" ? "compile" : "compiler", dialect, rules,
                     selection.value_or(" --suite " + tests_folder()));
}

std::vector<Assignment> list_assignments(Sql& sql) {
  return select_assignments(sql, "ORDER BY deadline NULLS LAST, name");
}

std::optional<Assignment> find_assignment(Sql& sql, const std::string& name) {
  return first_of(select_assignments(sql, "WHERE name = ?", name));
}

Assignment assignment_named(Sql& sql, const std::string& name) {
  if (auto found = find_assignment(sql, name)) return std::move(*found);
  refuse_assignment(name);
}

void refuse_assignment(const std::string& name) {
  throw Refusal(Http::NotFound, "there is no assignment `{}`", name);
}

std::vector<TestEntry> tests_of(Sql& sql, const std::string& assignment) {
  Rows rows(sql,
            "SELECT id, name, weight, hidden, voided FROM tests WHERE assignment = ? ORDER BY id",
            assignment);
  std::vector<TestEntry> tests;
  for (TestEntry t; rows.read(t.id, t.name, t.weight, t.hidden, t.voided);) tests.push_back(t);
  return tests;
}

void add_assignment(Sql& sql, const Assignment& assignment, const std::vector<TestEntry>& tests) {
  write_terms(sql,
              fmt::format("INSERT INTO assignments ({}, name, dialect, rules, suite, selection) "
                          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          kTermsColumns),
              assignment.terms, assignment.name, assignment.dialect, assignment.rules,
              assignment.suite, assignment.selection);
  for (const TestEntry& test : tests) {
    execute(sql, "INSERT INTO tests (assignment, id, name, weight, hidden) VALUES (?, ?, ?, ?, ?)",
            assignment.name, test.id, test.name, test.weight, test.hidden);
  }
}

void change_terms(Sql& sql, const std::string& name, const Terms& terms) {
  write_terms(
      sql,
      fmt::format("UPDATE assignments SET ({}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE name = ?",
                  kTermsColumns),
      terms, name);
}

bool has_student_work(Sql& sql, const std::string& name) {
  return select<bool>(sql, R"(SELECT 1 FROM submissions WHERE assignment = ?
                              AND login NOT IN (SELECT login FROM accounts WHERE instructor))",
                      name);
}

void remove_assignment(Sql& sql, const std::string& name) {
  assignment_named(sql, name);
  if (has_student_work(sql, name)) {
    throw Refusal(Http::Conflict, "students have submitted to `{}`, so it stays", name);
  }
  execute(sql, "DELETE FROM assignments WHERE name = ?", name);
  execute(sql, R"(DELETE FROM blobs WHERE sha256 NOT IN
                  (SELECT suite FROM assignments UNION SELECT archive FROM submissions))");
}

}  // namespace uir::server
