#pragma once

#include <sys/types.h>

#include <string_view>

#include "sandbox/protocol.hpp"

/// bubblewrap makes the jail, and starts uir-warden again as its first process. That one fills the
/// jail's folders, runs the command as a confined child, and keeps a build's output.
namespace uir::sandbox {

inline constexpr std::string_view kInsideOption = "--inside";

[[noreturn]] void enter_jail(const Launch& launch);

/// The first process. If it is root, the command runs as `user`.
[[noreturn]] void keep_jail(uid_t user);

}  // namespace uir::sandbox
