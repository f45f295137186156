#include "base/folders.hpp"

#include <cstdlib>

#include "base/undecided.hpp"

namespace uir {
namespace {

std::filesystem::path xdg_folder(const char* variable, const char* below_home) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && chosen[0] == '/') return std::filesystem::path(chosen) / "uir-oracle";
  const char* home = std::getenv("HOME");
  if (home == nullptr || home[0] == '\0') throw Undecided("neither {} nor HOME is set", variable);
  return std::filesystem::path(home) / below_home / "uir-oracle";
}

}  // namespace

std::filesystem::path data_folder() { return xdg_folder("XDG_DATA_HOME", ".local/share"); }

std::filesystem::path cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

}  // namespace uir
