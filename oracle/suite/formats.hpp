#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "suite/grading.hpp"

/// A grading as people and course platforms read it. Each text ends in a line feed.
namespace uir {

struct FormatOptions {
  bool colour = false;
  bool verbose = false;  ///< Text explains every failure, and not just one of each cause.
  /// What a perfect score is worth on a platform. Unless given, a point for each test.
  std::optional<double> points;
  std::string problem = "Correctness";  ///< Its name in Autolab.
};

void to_json(nlohmann::json& json, const Grading& grading);
void from_json(const nlohmann::json& json, Grading& grading);

std::string format_text(const Grading& grading, const FormatOptions& options);
std::string format_json(const Grading& grading, const FormatOptions& options);
std::string format_junit(const Grading& grading, const FormatOptions& options);
std::string format_gradescope(const Grading& grading, const FormatOptions& options);
std::string format_autolab(const Grading& grading, const FormatOptions& options);
std::string format_prairielearn(const Grading& grading, const FormatOptions& options);

struct Format {
  std::string_view name;
  std::string (*write)(const Grading&, const FormatOptions&);
};

inline constexpr Format kFormats[] = {
    {"text", format_text},       {"json", format_json},
    {"junit", format_junit},     {"gradescope", format_gradescope},
    {"autolab", format_autolab}, {"prairielearn", format_prairielearn}};

}  // namespace uir
