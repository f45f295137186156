#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sandbox/process.hpp"

/// Command lines for bubblewrap. Each throws Undecided if it is not installed.
namespace uir::sandbox {

/// Runs one of our helpers with a view of the system's libraries and headers, and of `visible`.
std::vector<std::string> wrap_helper(const std::filesystem::path& helper,
                                     const std::filesystem::path& visible);

/// Makes the jail. The program to run in it is still to be appended.
std::vector<std::string> wrap_jail(const Jail& jail);

}  // namespace uir::sandbox
