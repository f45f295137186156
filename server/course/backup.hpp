#pragma once

#include <filesystem>

namespace uir::server {

/// Copies one snapshot of a database that may be in use. The copy takes the name `target` only once
/// it is whole, checked and on disk, so a failure or a kill leaves an older backup as it was.
/// Throws Undecided.
void back_up(const std::filesystem::path& database, const std::filesystem::path& target);

}  // namespace uir::server
