#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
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

/// From a folder's name: `week3`, `week03` or `week-3`.
std::optional<int> week_named(std::string_view folder);

/// Whether `NAME.uir` contains one of the parts.
bool name_matches(const std::string& name, const std::vector<std::string>& parts);

struct Selection {
  /// A suite that derives tests gives them all in this dialect. In any other it is the dialect of
  /// the files that declare none. Unless given, that of suite.json, or else the draft.
  std::optional<Dialect> dialect;
  std::optional<Weeks> weeks;
  /// Unless empty, `NAME.uir` must contain one of these.
  std::vector<std::string> name_parts;
  Limits limits;
  bool as_written = false;  ///< Derive nothing, and give every file in its own dialect.
};

/// The selected tests under a folder, or the one in a file, by week and then by name. Throws
/// Undecided if something cannot be read.
std::vector<Test> load_suite(const std::filesystem::path& place, const Selection& selection = {});

}  // namespace uir
