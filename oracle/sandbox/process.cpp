#include "sandbox/process.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/text.hpp"
#include "sandbox/bubblewrap.hpp"
#include "sandbox/helper.hpp"

namespace uir::sandbox {
namespace {

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> variables;
  if (command.jail) {
    variables = {"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/tmp", "LANG=C.UTF-8"};
  } else {
    for (char** variable = environ; *variable != nullptr; ++variable)
      variables.emplace_back(*variable);
  }
  variables.insert(variables.end(), command.environment.begin(), command.environment.end());
  return variables;
}

Launch launch_of(const Command& command) {
  Launch launch{.words = command.words, .environment = environment_of(command)};
  if (!command.jail) {
    launch.folder = std::filesystem::current_path() / command.folder;
    return launch;
  }
  const Jail& jail = *command.jail;
  launch.folder = kJailHome;
  launch.bubblewrap = wrap_jail(jail);
  if (!jail.inputs.empty()) launch.inputs = std::filesystem::absolute(jail.inputs);
  if (jail.build) launch.built_home = std::filesystem::absolute(jail.home);
  launch.disk_bytes = jail.disk_bytes;
  launch.threads = command.budget.threads;
  return launch;
}

}  // namespace

Outcome run(const Command& command) {
  if (command.words.empty()) throw Undecided("the command is empty");
  static HelperPool wardens({helper_path("uir-warden")});
  auto [outcome, reply] =
      wardens.call({command.budget}, encode(launch_of(command)), sizeof(LaunchEnding));
  if (outcome.ending != Ending::Exited) return outcome;
  if (!reply.empty()) {
    const auto real = decode<LaunchEnding>(reply);
    outcome.ending = real.ending;
    outcome.code = real.code;
  } else if (command.jail) {
    throw Undecided("cannot make a jail: {}",
                    printable(outcome.err.substr(0, outcome.err.find('\n'))));
  }
  return outcome;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* folders = getenv("PATH");
  std::istringstream path(name.find('/') != std::string::npos ? "."
                          : folders                           ? folders
                                                              : "/usr/bin:/bin");
  for (std::string folder; std::getline(path, folder, ':');) {
    const auto candidate = std::filesystem::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(candidate)) {
      return std::filesystem::absolute(candidate).lexically_normal();
    }
  }
  return std::nullopt;
}

}  // namespace uir::sandbox
