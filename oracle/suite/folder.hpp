#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "suite/test.hpp"

namespace uir {

/// The suite that is installed with this program. Throws Undecided if it is missing.
std::filesystem::path installed_suite();

struct Weeks {
  int first = 0;
  int last = 0;
};

/// From `3` or `1-5`. Throws Undecided.
Weeks parse_weeks(const std::string& text);

struct Selection {
  /// A suite that derives tests gives them all in this dialect. In any other it is the dialect of
  /// the files that declare none. Unless given, that of suite.json, or else the draft.
  std::optional<Dialect> dialect;
  std::optional<Weeks> weeks;
  /// Unless empty, `NAME.uir` must contain one of these.
  std::vector<std::string> name_parts;
  Limits limits;
};

/// The selected tests under a folder, or the one in a file, by week and then by name. Throws
/// Undecided if something cannot be read.
std::vector<Test> load_suite(const std::filesystem::path& place, const Selection& selection = {});

}  // namespace uir
