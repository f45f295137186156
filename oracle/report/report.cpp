#include "report/report.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "report/enumerator.hpp"

namespace uir {
namespace {

constexpr auto kVerdicts = std::to_array<std::string_view>({"pass", "fail", "invalid", "error"});
constexpr auto kStatuses = std::to_array<std::string_view>({"pass", "fail", "advice", "skipped"});
constexpr auto kRuleSets = std::to_array<std::string_view>({"strict", "course"});

}  // namespace

std::string_view name_of(Verdict verdict) { return kVerdicts[static_cast<size_t>(verdict)]; }
std::string_view name_of(Status status) { return kStatuses[static_cast<size_t>(status)]; }
std::string_view name_of(Rules rules) { return kRuleSets[static_cast<size_t>(rules)]; }

std::optional<Verdict> verdict_named(std::string_view name) {
  return enumerator_named<Verdict>(kVerdicts, name);
}
std::optional<Status> status_named(std::string_view name) {
  return enumerator_named<Status>(kStatuses, name);
}
std::optional<Rules> rules_named(std::string_view name) {
  return enumerator_named<Rules>(kRuleSets, name);
}

std::string error_text(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory";
  return printable(error.what());
}

const Check* Report::first_failure() const {
  const auto found = std::ranges::find(checks, Status::Fail, &Check::status);
  return found == checks.end() ? nullptr : &*found;
}

std::string Report::summary() const {
  std::string text = error;
  const auto fault = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  if (verdict == Verdict::Pass) {
    text = counted(std::ranges::count(checks, Status::Pass, &Check::status), "check") + " passed";
  } else if (verdict == Verdict::Invalid && fault != diagnostics.end()) {
    text = fault->message;
  } else if (const Check* failure = first_failure(); failure && verdict == Verdict::Fail) {
    text = failure->name + ": " + failure->message;
  }
  return printable(text.substr(0, text.find('\n')));
}

}  // namespace uir
