#include "jobs/machine_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>

#include "base/folders.hpp"

namespace uir::server {
namespace {

sandbox::Descriptor lock_file(const std::string& name, int kind) {
  const std::filesystem::path path = cache_folder() / "locks" / name;
  std::filesystem::create_directories(path.parent_path());
  sandbox::Descriptor file(sandbox::must(open(path.c_str(), O_CREAT | O_RDONLY | O_CLOEXEC, 0600),
                                         "open " + path.string()));
  while (flock(file.get(), kind) != 0) {
    if (errno != EINTR) sandbox::fail_with_errno("lock " + path.string());
  }
  return file;
}

/// flock lets shared holders starve an exclusive one. Waiting in the turnstile shuts them out.
sandbox::Descriptor lock_fairly(const std::string& name, int kind) {
  const sandbox::Descriptor turnstile = lock_file(name + "-turnstile", LOCK_EX);
  return lock_file(name, kind);
}

}  // namespace

MachineLock::MachineLock(Use use) {
  const int kind = use == Use::Timing ? LOCK_EX : LOCK_SH;
  if (use != Use::Request) held_.push_back(lock_fairly("jobs", kind));
  if (use != Use::Job) held_.push_back(lock_fairly("requests", kind));
}

}  // namespace uir::server
