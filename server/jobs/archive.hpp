#pragma once

#include <array>
#include <filesystem>
#include <string_view>

/// From what a student uploads to a folder that is safe to build in.
namespace uir::server {

inline constexpr size_t kMaxArchiveBytes = 32 << 20;

inline constexpr std::string_view kBuildScript = "build.sh";
/// The draft's name for the program to call, and the official dialect's. Either does for both.
inline constexpr std::array<std::string_view, 2> kEntryPoints{"compiler", "compile"};

/// Reads a submission through, keeping nothing. Refuses, naming the entry, one that reaches outside
/// itself or unpacks to too much, and one that has neither a compiler nor a build script.
void inspect_archive(std::string_view bytes);

/// Refuses as above, or else fills an empty folder. What the student's system did to the files is
/// undone: an enclosing folder, Finder's litter, backslashes, lost permissions, CRLF in scripts.
void unpack_archive(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace uir::server
