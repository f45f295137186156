#pragma once

#include <filesystem>

/// The user's XDG folders for this product. Neither is created. Both throw Undecided if the
/// environment names no home.
namespace uir {

std::filesystem::path data_folder();
std::filesystem::path cache_folder();

}  // namespace uir
