#pragma once

#include <string>

#include "fuzz/campaign.hpp"

/// What `fuzz` and `reduce` tell the user. Each text but the progress ends in a line feed.
namespace uir::fuzz {

/// One short line.
std::string progress_text(const Tally& tally);

/// Each finding with its program, then what was covered, then the counts.
std::string summary_text(const Campaign& campaign, const Tally& tally, bool colour);

std::string summary_json(const Campaign& campaign, const Tally& tally);
std::string reduction_json(const Reduced& reduced);

}  // namespace uir::fuzz
