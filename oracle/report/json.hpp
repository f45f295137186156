#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "report/report.hpp"

/// Conversions for nlohmann::json. docs/results.md describes the fields.
namespace uir {

void to_json(nlohmann::json& json, const Diagnostic& diagnostic);
void from_json(const nlohmann::json& json, Diagnostic& diagnostic);
void to_json(nlohmann::json& json, const Check& check);
void from_json(const nlohmann::json& json, Check& check);
void to_json(nlohmann::json& json, const Report& report);
/// Leaves out what a report carries only on request.
void from_json(const nlohmann::json& json, Report& report);

/// One line, without a line feed. Malformed UTF-8 becomes U+FFFD.
std::string json_line(const nlohmann::json& json);

}  // namespace uir
