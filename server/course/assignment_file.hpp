#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/terms.hpp"
#include "report/report.hpp"

namespace uir::server {

/// Which tests an assignment has. Patterns are as for a shell, with `*` crossing folders too.
struct TestChoice {
  Dialect dialect = Dialect::Draft;
  Rules rules = Rules::Strict;
  std::optional<std::filesystem::path> suite;  ///< Unless given, the installed one.
  std::optional<std::string> weeks;
  std::vector<std::string> only;
  std::vector<std::string> hidden;
  std::optional<std::filesystem::path> hidden_suite;
  std::vector<std::pair<std::string, double>> weights;  ///< The last match wins.
  std::map<std::string, std::filesystem::path> data;    ///< Local copies, by https URL.

  int generated = 0;  ///< How many hidden tests to generate.
  std::optional<int> generated_week;
  std::optional<std::string> seed;
};

struct AssignmentFile {
  std::string name;
  Terms terms;
  TestChoice tests;
};

/// Reads the TOML that docs/instructors.md describes. Throws Undecided with the file and line of
/// anything wrong, an unknown key included: a misspelt `hidden` would publish tests.
AssignmentFile read_assignment_file(const std::filesystem::path& path);

}  // namespace uir::server
