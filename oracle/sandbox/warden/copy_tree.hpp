#pragma once

#include <cstdint>
#include <filesystem>

namespace uir::sandbox {

/// Copies the files, folders and links in `from` into `to`, following no link, and makes them
/// readable to all. Gives an errno: EFBIG past `max_bytes`, to which each entry adds a block.
int copy_tree(const std::filesystem::path& from, const std::filesystem::path& to,
              uint64_t max_bytes);

}  // namespace uir::sandbox
