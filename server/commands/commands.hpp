#pragma once

#include "command_line/command_line.hpp"

/// One function for each command, in the file of the same name. Each gives the exit code.
namespace uir::server {

int serve_command(CommandLine& line);
int worker_command(CommandLine& line);
int try_command(CommandLine& line);

int account_command(CommandLine& line);
int roster_command(CommandLine& line);
int assignment_command(CommandLine& line);
int export_command(CommandLine& line);
int backup_command(CommandLine& line);

}  // namespace uir::server
