#include <algorithm>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/options.hpp"
#include "course/blobs.hpp"
#include "course/events.hpp"
#include "course/freeze.hpp"
#include "store/database.hpp"

namespace uir::server {
namespace {

void print_assignment(Sql& sql, const Assignment& assignment) {
  const std::vector<TestEntry> tests = tests_of(sql, assignment.name);
  fmt::print("{}: {}, {} of them hidden\n  {}\n  {}\n", assignment.name,
             counted(tests.size(), "test"), std::ranges::count(tests, true, &TestEntry::hidden),
             assignment.terms.summary(), assignment.grade_command());
}

void amend(Sql& sql, const Assignment& old, const AssignmentFile& file, const std::string& path) {
  change_terms(sql, file.name, file.terms);
  if (old.terms.summary() != file.terms.summary()) {
    note_event(sql, {file.name, "operator", "read again from " + path}, "terms",
               file.terms.summary());
  }
}

void create(store::Database& database, const AssignmentFile& file) {
  const Frozen frozen = freeze(file.tests);
  require_sound(frozen.suite);
  const std::string suite = frozen.suite.encode();
  database.write([&](Sql& sql) {
    if (find_assignment(sql, file.name)) remove_assignment(sql, file.name);
    add_assignment(sql,
                   {file.name, std::string(name_of(frozen.suite.dialect)),
                    std::string(name_of(frozen.suite.rules)), save_blob(sql, suite),
                    frozen.selection, file.terms},
                   frozen.entries);
  });
}

int open_assignment(CommandLine& line) {
  std::string path;
  line.required("FILE", path, "The assignment, in TOML");
  const DatabaseOption database_option(line);
  line.parse();
  const AssignmentFile file = read_assignment_file(path);
  store::Database database(database_option.path());
  const auto old = database.read([&](Sql& sql) { return find_assignment(sql, file.name); });
  if (old && (old->terms.has_opened(now()) ||
              database.read([&](Sql& sql) { return has_student_work(sql, file.name); }))) {
    database.write([&](Sql& sql) { amend(sql, *old, file, path); });
    fmt::print(
        stderr,
        "`{}` has opened, so its tests, weights, dialect and rules stay as they were frozen\n",
        file.name);
  } else {
    create(database, file);
  }
  database.read([&](Sql& sql) { print_assignment(sql, assignment_named(sql, file.name)); });
  return 0;
}

int print_assignments(CommandLine& line) {
  const DatabaseOption database(line);
  line.parse();
  store::Database(database.existing_path()).read([](Sql& sql) {
    for (const Assignment& assignment : list_assignments(sql)) print_assignment(sql, assignment);
  });
  return 0;
}

int withdraw_assignment(CommandLine& line) {
  std::string name;
  line.required("NAME", name, "The assignment");
  const DatabaseOption database(line);
  line.parse();
  store::Database(database.existing_path()).write([&](Sql& sql) { remove_assignment(sql, name); });
  return 0;
}

}  // namespace

int assignment_command(CommandLine& line) {
  const std::vector<Command> commands{
      {"open", "Freeze an assignment's tests and open it, or change its terms", open_assignment},
      {"list", "Print the assignments", print_assignments},
      {"remove", "Remove one to which no student has submitted", withdraw_assignment},
  };
  return line.dispatch(commands);
}

}  // namespace uir::server
