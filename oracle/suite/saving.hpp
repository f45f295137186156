#pragma once

#include <exception>
#include <filesystem>
#include <string_view>

#include "suite/test.hpp"

namespace uir {

/// False for a link or a device, such as /dev/stdout, which replace_file can only write through.
bool is_replaceable(const std::filesystem::path& path);

/// Creates the folders above, and replaces the file in one step, so that nobody reads half of it.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes the test as `case.uir` among its data files, and gives that file's path.
std::filesystem::path write_case(const std::filesystem::path& folder, const Test& test);

/// For what is only a convenience, such as a cache: gives whether `save` did not throw.
template <class Save>
bool try_to_save(Save save) {
  try {
    save();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace uir
