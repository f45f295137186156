#include "suite/result.hpp"

#include "report/json.hpp"
#include "report/text.hpp"

namespace uir {
namespace {

/// Those that JSON leaves out when they are empty.
constexpr std::pair<const char*, std::string TestResult::*> kTextFields[] = {
    {"topic", &TestResult::topic},
    {"cause", &TestResult::cause},
    {"message", &TestResult::message},
    {"detail", &TestResult::detail},
    {"stderr", &TestResult::stderr_tail},
    {"answer", &TestResult::answer},
    {"compiler_version", &TestResult::compiler_version},
    {"rerun", &TestResult::rerun},
    {"reduce", &TestResult::reduce}};

}  // namespace

std::string TestResult::explanation(bool colour) const {
  std::string text;
  for (const Check& check : checks) {
    if (check.status == Status::Fail) text += check_text(check, 0, colour);
  }
  if (text.empty()) text = indented(message, 0);
  text += indented(detail, 2);
  if (!stderr_tail.empty()) {
    text += paint("the compiler's standard error:", Ink::Faint, colour) + '\n';
    text += indented(stderr_tail, 2);
  }
  return text;
}

void to_json(nlohmann::json& json, const TestResult& result) {
  json = {{"name", result.name},
          {"verdict", name_of(result.verdict)},
          {"kind", name_of(result.kind)},
          {"size", result.size}};
  if (result.week) json["week"] = *result.week;
  if (result.withheld) json["withheld"] = true;
  if (result.cached) json["cached"] = true;
  if (!result.checks.empty()) json["checks"] = result.checks;
  for (const auto& [key, member] : kTextFields) {
    if (!(result.*member).empty()) json[key] = result.*member;
  }
}

void from_json(const nlohmann::json& json, TestResult& result) {
  result = {.name = json.at("name"),
            .kind = kind_named(json.at("kind").get<std::string>()).value(),
            .size = json.at("size"),
            .verdict = verdict_named(json.at("verdict").get<std::string>()).value(),
            .checks = json.value("checks", std::vector<Check>()),
            .withheld = json.value("withheld", false),
            .cached = json.value("cached", false)};
  if (json.contains("week")) result.week = json.at("week");
  for (const auto& [key, member] : kTextFields) result.*member = json.value(key, "");
}

}  // namespace uir
