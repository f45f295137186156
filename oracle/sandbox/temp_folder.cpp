#include "sandbox/temp_folder.hpp"

#include <cstdlib>
#include <string>
#include <vector>

#include "sandbox/descriptor.hpp"

namespace uir::sandbox {

namespace fs = std::filesystem;

TempFolder::TempFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "uir-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail_with_errno("create " + name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(path_, error))) {
    fs::remove(path_, error);
    return;
  }
  // Inner folders move to the top before they are emptied, so that no path outgrows PATH_MAX.
  fs::permissions(path_, fs::perms::owner_all, error);
  std::vector<fs::path> pending{path_};
  for (size_t moved = 0; !pending.empty();) {
    const fs::path folder = std::move(pending.back());
    pending.pop_back();
    const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    for (const fs::directory_entry& entry : entries) {
      if (entry.is_symlink(error) || !entry.is_directory(error)) {
        fs::remove(entry, error);
        continue;
      }
      fs::permissions(entry, fs::perms::owner_all, error);
      const fs::path top = path_ / fmt::format(".removing-{}", moved++);
      fs::rename(entry, top, error);
      pending.push_back(error ? entry.path() : top);
    }
    fs::remove(folder, error);
  }
  fs::remove_all(path_, error);
}

}  // namespace uir::sandbox
