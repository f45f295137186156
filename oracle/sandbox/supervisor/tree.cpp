#include "sandbox/supervisor/tree.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace uir::sandbox {
namespace {

namespace fs = std::filesystem;

fs::path proc_folder(pid_t pid) { return fs::path("/proc") / std::to_string(pid); }

std::vector<fs::path> thread_folders(pid_t pid) {
  std::vector<fs::path> folders;
  std::error_code gone;
  for (fs::directory_iterator thread(proc_folder(pid) / "task", gone);
       !gone && thread != end(thread); thread.increment(gone)) {
    folders.push_back(thread->path());
  }
  return folders;
}

/// Visits parents before it lists their children.
void for_each_descendant(const std::function<void(pid_t)>& visit) {
  for (std::vector<pid_t> pending{getpid()}; !pending.empty();) {
    const pid_t parent = pending.back();
    pending.pop_back();
    for (const fs::path& thread : thread_folders(parent)) {
      std::ifstream children(thread / "children");
      for (pid_t child = 0; children >> child;) {
        visit(child);
        pending.push_back(child);
      }
    }
  }
}

struct Stat {
  char state = 0;
  double cpu_seconds = 0;  ///< With the children that it has collected.
};

Stat read_stat(const fs::path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line, '\0');
  Stat stat;
  unsigned long user = 0, system = 0, children_user = 0, children_system = 0;
  // The name before these fields may itself hold parentheses.
  std::sscanf(line.c_str() + (line.rfind(')') + 1),
              " %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu %lu %lu", &stat.state, &user,
              &system, &children_user, &children_system);
  stat.cpu_seconds =
      static_cast<double>(user + system + children_user + children_system) / sysconf(_SC_CLK_TCK);
  return stat;
}

/// Leaves out mapped files, which the system can drop and processes share.
uint64_t read_resident_bytes(const fs::path& folder) {
  uint64_t kilobytes = 0;
  std::ifstream status(folder / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:") || line.starts_with("RssShmem:") ||
        line.starts_with("VmSwap:") || line.starts_with("VmPTE:")) {
      kilobytes += std::strtoull(&line[line.find(':') + 1], nullptr, 10);
    }
  }
  return kilobytes << 10;
}

double seconds_in(timeval time) { return time.tv_sec + time.tv_usec * 1e-6; }

}  // namespace

Tree::Usage Tree::measure() const {
  Usage usage{.cpu_seconds = receipt_.cpu_seconds};
  for_each_descendant([&](pid_t pid) {
    usage.cpu_seconds += read_stat(proc_folder(pid)).cpu_seconds;
    const std::vector<fs::path> threads = thread_folders(pid);
    usage.threads += threads.size();
    uint64_t resident = 0;  // A first thread that has exited shows none.
    for (const fs::path& thread : threads) {
      if (resident == 0) resident = read_resident_bytes(thread);
      usage.runnable = usage.runnable || read_stat(thread).state == 'R';
    }
    usage.memory_bytes += resident;
  });
  return usage;
}

bool Tree::reap() {
  for (;;) {
    int status = 0;
    rusage usage{};
    const pid_t pid = wait4(-1, &status, WNOHANG | __WALL, &usage);
    if (pid <= 0) return pid == 0;
    receipt_.cpu_seconds += seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);
    if (pid != leader_ || leader_ended_) continue;
    leader_ended_ = true;
    receipt_.ending = WIFEXITED(status) ? Ending::Exited : Ending::Signalled;
    receipt_.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  }
}

void Tree::kill_all() {
  if (!leader_ended_) kill(-leader_, SIGKILL);
  // The bound is for a process that we may not signal, or that is stuck in the kernel.
  for (int round = 0; round < 20'000 && reap(); ++round) {
    for_each_descendant([](pid_t pid) { kill(pid, SIGKILL); });
    usleep(500);
  }
}

}  // namespace uir::sandbox
