#include <vector>

#include "commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace uir::server;
  const std::vector<uir::Command> commands{
      {"serve", "Serve the page and the API, and grade submissions", serve_command},
      {"worker", "Grade submissions for a server", worker_command},
      {"try", "Build and grade a submission here, as the server would", try_command},
      {"account", "Add and list accounts; issue and revoke tokens", account_command},
      {"roster", "Make the students match a CSV file", roster_command},
      {"assignment", "Open, list and remove assignments", assignment_command},
      {"export", "Print the gradebook as CSV", export_command},
      {"backup", "Copy the database, even while it is in use", backup_command},
  };
  return uir::run_program("uir-server", "The class server of uir-oracle", commands, argc, argv);
}
