#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/undecided.hpp"
#include "sandbox/budget.hpp"

/// The only place that starts a process. docs/security.md says what confines what.
namespace uir::sandbox {

/// Where a jailed command finds `Jail::home`. It is also the working folder.
inline constexpr std::string_view kJailHome = "/submission";

/// Confinement for a whole submitted compiler. It sees the system's /usr without our own programs,
/// the folders below and an empty /tmp. It has no network, and is never root.
struct Jail {
  /// The submission, seen at kJailHome. Run a build first, if only of `true`: that is what makes
  /// its files readable to the jail's user.
  std::filesystem::path home;
  /// A build works on a copy of `home`, which replaces the contents of `home` if it exits with 0.
  /// Links are kept as they are, so do not follow them on the host. Anything else sees `home`
  /// read-only.
  bool build = false;
  /// If not empty, a folder of which the command gets a private copy, at the same absolute path.
  std::filesystem::path inputs;
  std::vector<std::filesystem::path> visible;  ///< More toolchains: read-only, at their own paths.
  std::vector<std::filesystem::path> hidden;   ///< Masked, should they lie in something visible.
  uint64_t disk_bytes = uint64_t{256} << 20;   ///< For each place that it can write.
  bool gpu = false;
};

struct Command {
  std::vector<std::string> words;  ///< No shell reads them. The first is looked up on PATH.
  std::filesystem::path folder;    ///< The working folder, if not ours. A jail ignores it.
  /// NAME=VALUE, on top of our environment, or in a jail on top of PATH, HOME and LANG alone.
  std::vector<std::string> environment;
  Budget budget;
  std::optional<Jail> jail;  ///< Without one, only the budget confines it.
};

/// Runs a command on empty standard input. When this returns or throws, or our process dies in any
/// way, nothing that the command started is left running. Any number of threads may call it.
/// Throws Undecided for a failure of ours, such as a jail that this host cannot make.
Outcome run(const Command& command);

/// While set, whatever runs in the sandbox is killed and its caller gets Interrupted. Safe in a
/// signal handler.
void set_interrupted(bool interrupted);

class Interrupted : public Undecided {
 public:
  Interrupted() : Undecided("interrupted") {}
};

/// The executable that a command's first word names, by PATH unless it has a slash.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace uir::sandbox
