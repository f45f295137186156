#include "sandbox/warden/copy_tree.hpp"

#include <cerrno>

namespace uir::sandbox {

namespace fs = std::filesystem;

int copy_tree(const fs::path& from, const fs::path& to, uint64_t max_bytes) {
  constexpr uint64_t kBlock = 4096;
  constexpr fs::perms kPlain{0644}, kExecutable{0755};
  constexpr int kMaxDepth = 200;
  uint64_t bytes = 0;
  try {
    for (fs::recursive_directory_iterator entry(from); entry != end(entry); ++entry) {
      const fs::path target = to / entry->path().lexically_relative(from);
      const fs::file_status status = entry->symlink_status();
      bytes += kBlock + (fs::is_regular_file(status) ? entry->file_size() : 0);
      if (bytes > max_bytes) return EFBIG;
      if (entry.depth() > kMaxDepth) return ENAMETOOLONG;
      if (fs::is_symlink(status)) {
        fs::copy_symlink(*entry, target);
      } else if (fs::is_directory(status)) {
        fs::create_directory(target);
        fs::permissions(target, kExecutable);
      } else if (fs::is_regular_file(status)) {
        fs::copy_file(*entry, target);
        const bool executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
        fs::permissions(target, executable ? kExecutable : kPlain);
        // Build tools and Python's bytecode cache go by these times.
        fs::last_write_time(target, entry->last_write_time());
      }
    }
  } catch (const fs::filesystem_error& error) {
    return error.code().value();
  }
  return 0;
}

}  // namespace uir::sandbox
