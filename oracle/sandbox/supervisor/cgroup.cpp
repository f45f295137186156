#include "sandbox/supervisor/cgroup.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <fstream>

#include "sandbox/descriptor.hpp"
#include "sandbox/layers.hpp"

namespace uir::sandbox {

Cgroup::Cgroup() {
  const char* parent = getenv(kCgroupVariable);
  if (parent != nullptr && *parent != '\0') folder_ = fmt::format("{}/job-{}", parent, getpid());
}

Cgroup::~Cgroup() {
  if (!folder_.empty()) rmdir(folder_.c_str());
}

void Cgroup::enter(const Budget& budget) const {
  if (folder_.empty()) return;
  const auto set = [&](const char* name, uint64_t value) {
    const std::string action = fmt::format("write {}/{} ({} must be a delegated cgroup)",
                                           folder_.string(), name, kCgroupVariable);
    const Descriptor file(must(open((folder_ / name).c_str(), O_WRONLY | O_CLOEXEC), action));
    must(dprintf(file.get(), "%s", std::to_string(value).c_str()), action);
  };
  mkdir(folder_.c_str(), 0755);
  set("memory.max", budget.memory_bytes);
  set("pids.max", budget.threads + 1);  // One more, so that the excess is seen and named.
  set("cgroup.procs", 0);
}

bool Cgroup::ran_out_of_memory() const {
  if (folder_.empty()) return false;
  std::ifstream events(folder_ / "memory.events");
  uint64_t count = 0;
  for (std::string name; events >> name >> count;) {
    if (name == "oom_kill") return count > 0;
  }
  return false;
}

}  // namespace uir::sandbox
