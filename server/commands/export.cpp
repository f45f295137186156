#include "commands/commands.hpp"
#include "commands/options.hpp"
#include "course/gradebook.hpp"
#include "store/database.hpp"

namespace uir::server {

int export_command(CommandLine& line) {
  std::optional<std::string> assignment;
  line.option("ASSIGNMENT", assignment, "This one in detail (default: a column for each)");
  const DatabaseOption database(line);
  line.parse();
  fmt::print("{}", store::Database(database.existing_path()).read([&](Sql& sql) {
    return assignment ? assignment_csv(sql, *assignment) : course_csv(sql);
  }));
  return 0;
}

}  // namespace uir::server
