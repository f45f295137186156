#include "base/version.hpp"
#include "report/json.hpp"
#include "suite/formats.hpp"

namespace uir {

void to_json(nlohmann::json& json, const Grading& grading) {
  json = {{"verdict", name_of(grading.verdict())},
          {"passed", grading.count(Verdict::Pass)},
          {"failed", grading.count(Verdict::Fail)},
          {"errors", grading.count(Verdict::Error)},
          {"not_run", grading.not_run},
          {"score", grading.score()},
          {"tests", grading.tests},
          {"notices", grading.notices},
          {"compiler", grading.compiler},
          {"dialect", name_of(grading.dialect)},
          {"rules", name_of(grading.policy.rules)},
          {"seed", grading.policy.seed},
          {"seconds", grading.seconds},
          {"oracle_version", version()}};
  if (!grading.error.empty()) json["error"] = grading.error;
  for (const TestResult& test : grading.tests) {
    if (!test.compiler_version.empty()) json["compiler_version"] = test.compiler_version;
  }
}

void from_json(const nlohmann::json& json, Grading& grading) {
  grading = {.compiler = json.at("compiler"),
             .dialect = dialect_named(json.at("dialect").get<std::string>()).value(),
             .policy = {rules_named(json.at("rules").get<std::string>()).value(), json.at("seed")},
             .tests = json.at("tests"),
             .not_run = json.at("not_run"),
             .error = json.value("error", ""),
             .notices = json.at("notices"),
             .seconds = json.at("seconds")};
}

std::string format_json(const Grading& grading, const FormatOptions& /*options*/) {
  return json_line(grading) + '\n';
}

}  // namespace uir
