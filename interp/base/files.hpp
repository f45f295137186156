#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.hpp"

namespace uir {

/// The bytes of a file, or of standard input for `-`. Throws Undecided, naming the path and the
/// cause.
std::string read_file(const std::filesystem::path& path, const Limits& limits = {});

std::vector<std::byte> read_bytes(const std::filesystem::path& path, const Limits& limits = {});

/// Replaces a file's contents. Throws Undecided, naming the path and the cause.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace uir
