#include "grade/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/excerpts.hpp"

namespace uir {
namespace {

constexpr size_t kMostFindings = 5;
constexpr size_t kMostQuoted = 160;

std::string_view passing_message(cc::Check check) {
  switch (check) {
    case cc::Check::Loops: return "no forbidden loop";
    case cc::Check::Recursion: return "no function reaches itself";
    case cc::Check::Calls: return "no forbidden call";
    case cc::Check::Compile: return "it builds";
    case cc::Check::Execute: return "it returns";
    case cc::Check::Bounds: return "each access stays in its object";
    case cc::Check::Uninitialized: return "no result depends on unwritten memory";
    case cc::Check::Hoisting: return "no invariant work in a loop";
  }
  return {};
}

std::string placed_message(const cc::Finding& finding) {
  if (finding.line == 0) return finding.message;
  return fmt::format("line {}: {}", finding.line, finding.message);
}

void add_evidence(Check& row, const cc::Finding& finding, std::string_view c) {
  if (!finding.detail.empty()) row.notes.push_back(finding.detail);
  // The compiler's own errors already quote their lines.
  if (finding.check == cc::Check::Compile || finding.line == 0) return;
  for (uint32_t k = 1; k < finding.line && !c.empty(); ++k) take_line(c);
  std::string_view line = take_line(c);
  if (line.empty()) return;
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
  row.notes.push_back(fmt::format("{} | {}", finding.line, clipped(line, kMostQuoted)));
}

}  // namespace

Check row_of(cc::Check check, std::span<const cc::Finding> findings, std::string_view c) {
  Check row{.name = std::string(name_of(check)), .message = std::string(passing_message(check))};
  std::vector<cc::Finding> own;
  for (const cc::Finding& finding : findings) {
    if (finding.check == check) own.push_back(finding);
  }
  if (own.empty()) return row;

  std::ranges::stable_sort(own, {}, &cc::Finding::weight);
  constexpr std::array kStatusByWeight{Status::Fail, Status::Advice, Status::Skipped};
  row.status = kStatusByWeight[static_cast<size_t>(own.front().weight)];
  row.message = placed_message(own.front());
  row.cause = own.front().code;
  row.line = own.front().line;
  for (size_t k = 0; k < std::min(own.size(), kMostFindings); ++k) {
    if (k > 0) row.notes.push_back(placed_message(own[k]));
    add_evidence(row, own[k], c);
  }
  if (own.size() > kMostFindings) {
    row.notes.push_back(fmt::format("and {} more", own.size() - kMostFindings));
  }
  return row;
}

const cc::Finding* first_fault(const cc::Run& run) {
  const auto found = std::ranges::find(run.findings, cc::Weight::Fault, &cc::Finding::weight);
  return found == run.findings.end() ? nullptr : &*found;
}

bool ran_out_of_time(const Check& row) {
  return row.cause == "cpu-time" || row.cause == "wall-time" || row.cause == "asleep";
}

}  // namespace uir
