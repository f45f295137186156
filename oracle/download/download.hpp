#pragma once

#include "elaborate/module.hpp"

namespace uir {

/// Fetches `https` urls by running curl, and keeps each file in the user's cache under its hash, so
/// that it is fetched once. Only a file with the right hash is kept. A failed download is
/// Undecided.
DataLoader cached_downloader(const Limits& limits);

}  // namespace uir
