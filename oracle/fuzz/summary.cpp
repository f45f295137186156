#include "fuzz/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.hpp"
#include "report/excerpts.hpp"

namespace uir::fuzz {
namespace {

std::string indent(std::string_view text, size_t depth) {
  std::string indented;
  while (!text.empty()) indented += fmt::format("{:{}}{}\n", "", depth, take_line(text));
  return indented;
}

/// `31 ops: add after ...`, folded.
std::string listed(const Coverage::Counts& counts, std::string_view noun) {
  constexpr size_t kWidth = 96;
  std::string text;
  std::string line = fmt::format("  {}:", counted(counts.size(), noun));
  for (const auto& [name, count] : counts) {
    if (line.size() + name.size() >= kWidth) text += std::exchange(line, "   ") + '\n';
    line += ' ' + name;
  }
  return text + line + '\n';
}

nlohmann::json json_of(const Reduced& reduced) {
  constexpr const char* kStatuses[] = {"fails", "passes", "flaky", "undecided"};
  return {{"status", kStatuses[static_cast<size_t>(reduced.status)]},
          {"message", printable(reduced.message)},
          {"program", printable(decode_text(reduced.test.text))},
          {"statements", count_statements(reduced.test)},
          {"result", reduced.result}};
}

}  // namespace

std::string progress_text(const Tally& tally) {
  return fmt::format("{} in {:.0f} s, {} failed, {}", counted(tally.coverage.tests, "program"),
                     tally.seconds, tally.failed, counted(tally.findings.size(), "finding"));
}

std::string summary_text(const Campaign& campaign, const Tally& tally, bool colour) {
  std::string text;
  for (const Finding& finding : tally.findings) {
    const Reduced& reduced = finding.reduced;
    text += fmt::format("{}  ({} like it; {})\n{}\n{}\n", printable(finding.file.string()),
                        counted(finding.programs, "failure"), reduced.message,
                        indent(printable(decode_text(reduced.test.text)), 4),
                        indent(reduced.result.explanation(colour), 2));
  }
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : tally.coverage.kinds)
    kinds.push_back(fmt::format("{} {}", count, kind));
  text += fmt::format("week {}, {} dialect, seed {}: {}\n", campaign.syllabus.week,
                      name_of(campaign.syllabus.dialect), campaign.seed, fmt::join(kinds, ", "));
  text += listed(tally.coverage.ops, "op") + listed(tally.coverage.rules, "broken rule");
  if (tally.undecided > 0) {
    text += fmt::format("we could not judge {}; the first:\n{}",
                        counted(tally.undecided, "program"), indent(tally.why_undecided, 4));
  }
  return text + progress_text(tally) + (tally.interrupted ? " (interrupted)\n" : "\n");
}

std::string summary_json(const Campaign& campaign, const Tally& tally) {
  nlohmann::json findings = nlohmann::json::array();
  for (const Finding& finding : tally.findings) {
    findings.push_back(json_of(finding.reduced));
    findings.back().update(nlohmann::json{{"file", printable(finding.file.string())},
                                          {"programs", finding.programs},
                                          {"seconds", finding.seconds}});
  }
  const Coverage& coverage = tally.coverage;
  const nlohmann::json json{
      {"week", campaign.syllabus.week},
      {"dialect", name_of(campaign.syllabus.dialect)},
      {"seed", campaign.seed},
      {"programs", coverage.tests},
      {"failed", tally.failed},
      {"errors", tally.undecided},
      {"first_error", tally.why_undecided},
      {"seconds", tally.seconds},
      {"interrupted", tally.interrupted},
      {"findings", findings},
      {"coverage", {{"kinds", coverage.kinds}, {"ops", coverage.ops}, {"rules", coverage.rules}}}};
  return json.dump() + '\n';
}

std::string reduction_json(const Reduced& reduced) { return json_of(reduced).dump() + '\n'; }

}  // namespace uir::fuzz
