#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "elaborate/module.hpp"

namespace uir {

/// Reads relative urls from a folder, and refuses a link that leaves it. An `https` url goes to
/// `download`; without one it is Undecided.
DataLoader folder_loader(const std::filesystem::path& folder, const Limits& limits,
                         DataLoader download = {});

}  // namespace uir
