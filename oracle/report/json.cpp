#include "report/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace uir {
namespace {

using Json = nlohmann::json;

Json located(const std::string& message, const Location& at) {
  Json json{{"message", message}};
  if (at.line == 0) return json;
  json["line"] = at.line;
  json["column"] = at.column;
  json["width"] = at.width;
  json["excerpt"] = at.excerpt;
  json["caret"] = at.caret;
  return json;
}

Location location_from(const Json& json) {
  if (!json.contains("line")) return {};
  return {json.at("line"), json.at("column"), json.at("width"), json.at("excerpt"),
          json.at("caret")};
}

void put_unless_empty(Json& json, const char* key, const auto& value) {
  if (!value.empty()) json[key] = value;
}

std::string little_endian_hex(DType dtype, const std::vector<Bits>& elements) {
  std::string hex;
  for (const Bits bits : elements) {
    for (size_t byte = 0; byte < size_of(dtype); ++byte) {
      fmt::format_to(std::back_inserter(hex), "{:02x}", bits >> 8 * byte & 0xFF);
    }
  }
  return hex;
}

Json window_json(const BufferWindow& window) {
  Json json{
      {"slot", window.slot},   {"dtype", name_of(window.dtype)},
      {"size", window.size},   {"differing", window.differing},
      {"first", window.first}, {"expected", little_endian_hex(window.dtype, window.expected)}};
  put_unless_empty(json, "actual", little_endian_hex(window.dtype, window.actual));
  return json;
}

}  // namespace

void to_json(Json& json, const Diagnostic& diagnostic) {
  json = located(diagnostic.message, diagnostic.at);
  json["code"] = diagnostic.code;
  json["severity"] = diagnostic.severity == Severity::Error ? "error" : "warning";
  Json& notes = json["notes"] = Json::array();
  for (const Note& note : diagnostic.notes) notes.push_back(located(note.message, note.at));
  put_unless_empty(json, "help", diagnostic.help);
}

void from_json(const Json& json, Diagnostic& diagnostic) {
  diagnostic = {.code = json.at("code"),
                .message = json.at("message"),
                .at = location_from(json),
                .help = json.value("help", ""),
                .severity = json.at("severity") == "error" ? Severity::Error : Severity::Warning};
  for (const Json& note : json.at("notes")) {
    diagnostic.notes.push_back({note.at("message"), location_from(note)});
  }
}

void to_json(Json& json, const Check& check) {
  json["name"] = check.name;
  json["status"] = name_of(check.status);
  json["message"] = check.message;
  if (check.line != 0) json["line"] = check.line;
  put_unless_empty(json, "cause", check.cause);
  put_unless_empty(json, "notes", check.notes);
  put_unless_empty(json, "program", check.program);
}

void from_json(const Json& json, Check& check) {
  check = {.name = json.at("name"),
           .status = status_named(json.at("status").get<std::string>()).value(),
           .message = json.at("message"),
           .cause = json.value("cause", ""),
           .line = json.value("line", 0U),
           .notes = json.value("notes", std::vector<std::string>()),
           .program = json.value("program", "")};
}

void to_json(Json& json, const Report& report) {
  // Field by field, since a braced list builds and then discards an array for each.
  json["id"] = report.id ? Json(*report.id) : Json();
  json["verdict"] = name_of(report.verdict);
  json["diagnostics"] = report.diagnostics;
  json["checks"] = report.checks;
  json["dialect"] = name_of(report.dialect);
  json["rules"] = name_of(report.rules);
  json["oracle_version"] = report.oracle_version;
  if (report.seed) json["seed"] = *report.seed;
  for (const auto& [stage, time] : report.milliseconds) {
    json["milliseconds"][stage] = std::round(time * 1000) / 1000;
  }
  for (const BufferWindow& window : report.buffers) json["buffers"].push_back(window_json(window));
  put_unless_empty(json, "error", report.error);
  put_unless_empty(json, "compiler_version", report.compiler_version);
  put_unless_empty(json, "our_c", report.our_c);
}

void from_json(const Json& json, Report& report) {
  report = {.verdict = verdict_named(json.at("verdict").get<std::string>()).value(),
            .error = json.value("error", ""),
            .diagnostics = json.at("diagnostics"),
            .checks = json.at("checks"),
            .dialect = dialect_named(json.at("dialect").get<std::string>()).value(),
            .rules = rules_named(json.at("rules").get<std::string>()).value(),
            .oracle_version = json.at("oracle_version"),
            .compiler_version = json.value("compiler_version", ""),
            .milliseconds = json.value("milliseconds", std::map<std::string, double>())};
  if (!json.at("id").is_null()) report.id = json.at("id");
  if (json.contains("seed")) report.seed = json.at("seed");
}

std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace uir
