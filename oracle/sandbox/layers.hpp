#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>

/// What this host offers to confine code with.
namespace uir::sandbox {

/// The version of the kernel's Landlock interface, or 0.
inline int landlock_version() {
  constexpr unsigned kAskVersion = 1;
  return std::max(0,
                  static_cast<int>(syscall(SYS_landlock_create_ruleset, nullptr, 0, kAskVersion)));
}

bool has_seccomp();

/// Why a Jail cannot be made here, found by making one.
std::optional<std::string> jail_obstacle();

/// Names a delegated cgroup (version 2), in which each job then gets a cgroup of its own.
inline constexpr const char* kCgroupVariable = "UIR_CGROUP";

}  // namespace uir::sandbox
