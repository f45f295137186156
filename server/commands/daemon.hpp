#pragma once

#include <csignal>
#include <functional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "command_line/command_line.hpp"
#include "common/json.hpp"

namespace uir::server {

/// The threads of a command that runs until SIGINT or SIGTERM. Make it before any other thread, as
/// only then do all of them leave those signals to it.
class Daemon {
 public:
  using Task = std::function<void(const std::stop_token&)>;

  /// Declares `--log-level`.
  explicit Daemon(CommandLine& line);

  /// Logs its start with those details, and runs the tasks until a signal comes. All are then asked
  /// to stop. `front`, if there is one, finishes its requests; after that, whatever is in the
  /// sandbox is interrupted.
  void run(const Json& details, const Task& front, const std::vector<Task>& workers) const;

 private:
  sigset_t signals_{};
  std::string log_level_ = "info";
};

}  // namespace uir::server
