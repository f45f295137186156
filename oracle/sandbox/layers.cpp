#include "sandbox/layers.hpp"

#include <linux/seccomp.h>
#include <sys/prctl.h>

#include <cerrno>

#include "sandbox/process.hpp"
#include "sandbox/temp_folder.hpp"

namespace uir::sandbox {

bool has_seccomp() {
  // A kernel that has filters gets as far as reading this one.
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, nullptr) < 0 && errno == EFAULT;
}

std::optional<std::string> jail_obstacle() {
  try {
    const TempFolder home;
    const Outcome outcome =
        run({.words = {"true"}, .jail = Jail{.home = home.path(), .build = true}});
    if (outcome.exited_with(0)) return std::nullopt;
    return "`true` in a jail " + outcome.describe();
  } catch (const Undecided& error) {
    return error.what();
  }
}

}  // namespace uir::sandbox
