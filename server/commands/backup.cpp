#include "course/backup.hpp"

#include "commands/commands.hpp"
#include "commands/options.hpp"

namespace uir::server {

int backup_command(CommandLine& line) {
  std::string target;
  line.required("FILE", target, "The copy, which is a database that `serve --db` can use as it is");
  const DatabaseOption database(line);
  line.parse();
  back_up(database.existing_path(), target);
  return 0;
}

}  // namespace uir::server
