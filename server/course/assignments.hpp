#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/sql.hpp"
#include "course/terms.hpp"

namespace uir::server {

struct Assignment {
  std::string name;  ///< Safe in a path, a header and a shell.
  std::string dialect;
  std::string rules;
  std::string suite;  ///< The blob of its FrozenSuite.
  /// The options that make `grade` pick the same public tests from the installed suite, if any do.
  std::optional<std::string> selection;
  Terms terms;

  /// The folder that its public tests unpack to.
  std::string tests_folder() const { return name + "-tests"; }
  /// The local command that grades a compiler on its public tests.
  std::string grade_command() const;
};

/// How one test of the frozen suite counts. The public tests come first.
struct TestEntry {
  int id = 0;  ///< Its place in the suite, from 1.
  std::string name;
  double weight = 1;
  bool hidden = false;
  bool voided = false;
};

/// By deadline.
std::vector<Assignment> list_assignments(Sql& sql);
std::optional<Assignment> find_assignment(Sql& sql, const std::string& name);
/// Refuses an unknown name.
Assignment assignment_named(Sql& sql, const std::string& name);

/// Also what a student is told of one that has not opened.
[[noreturn]] void refuse_assignment(const std::string& name);

std::vector<TestEntry> tests_of(Sql& sql, const std::string& assignment);

void add_assignment(Sql& sql, const Assignment& assignment, const std::vector<TestEntry>& tests);
void change_terms(Sql& sql, const std::string& name, const Terms& terms);

/// Whether anyone but an instructor has submitted to it.
bool has_student_work(Sql& sql, const std::string& name);

/// Refuses one that has such work.
void remove_assignment(Sql& sql, const std::string& name);

}  // namespace uir::server
