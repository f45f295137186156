#include "commands/daemon.hpp"

#include <cstring>

#include "common/log.hpp"
#include "sandbox/process.hpp"

namespace uir::server {

Daemon::Daemon(CommandLine& line) {
  line.choice("--log-level", log_level_, {"debug", "info", "warning", "error"},
              "The least to log; debug has every request");
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

void Daemon::run(const Json& details, const Task& front, const std::vector<Task>& workers) const {
  set_log_level(log_level_);
  log(Level::Info, "started", details);
  std::vector<std::jthread> threads(workers.begin(), workers.end());
  {
    const std::jthread requests = front ? std::jthread(front) : std::jthread();
    int signal = 0;
    sigwait(&signals_, &signal);
    log(Level::Info, "stopping", {{"signal", sigabbrev_np(signal)}});
    for (std::jthread& thread : threads) thread.request_stop();
  }
  sandbox::set_interrupted(true);
  threads.clear();
  log(Level::Info, "stopped");
}

}  // namespace uir::server
