#include "fuzz/trials.hpp"

#include <bit>

#include "suite/lint.hpp"

namespace uir::fuzz {

std::string manner_of(const TestResult& result) {
  const std::string check = result.cause.substr(0, result.cause.find('/'));
  return check == "bits" || check == "inputs" ? check : result.cause;
}

Trials::Trials(Reduced& failing, const Compiler& compiler, const ReduceOptions& options)
    : best_(failing),
      compiler_(compiler),
      options_(options),
      standing_(standing_of(failing.test, failing.result.kind, options.judging)),
      remarks_(lint(failing.test, options.judging).size()) {}

Test Trials::with_text(const std::string& text) const {
  Test test = best_.test;
  test.text = text;
  test.path.clear();
  return test;
}

bool Trials::is_fair(const std::string& text) const {
  const Test test = with_text(text);
  try {
    const Standing standing = standing_of(test, best_.result.kind, options());
    return standing.outcome == standing_.outcome && standing.rule == standing_.rule &&
           standing.errors <= standing_.errors && test.header().kind == best_.result.kind &&
           lint(test, options()).size() <= remarks_;
  } catch (const Undecided&) {
    return false;
  }
}

bool Trials::adopt(const std::string& text) {
  if (text == test().text) return true;
  if (!tried_.insert(std::hash<std::string>()(text)).second) return false;
  Test test = with_text(text);
  TestResult result = judge(test, compiler_, options());
  if (result.verdict != Verdict::Fail || manner_of(result) != manner_of(best_.result)) return false;
  best_.test = std::move(test);
  best_.result = std::move(result);
  return true;
}

void shrink_lines(Trials& trials) {
  // In little-endian UTF-16, a line feed's zero byte follows it.
  const std::string& whole = trials.test().text;
  const std::string line_end = whole.starts_with("\xFF\xFE") ? std::string{'\n', '\0'} : "\n";
  std::vector<std::string> lines(1);
  for (const char c : whole) {
    lines.back() += c;
    if (lines.back().ends_with(line_end)) lines.emplace_back();
  }
  const auto drop = [&](size_t first, size_t last) {
    std::string text;
    for (size_t k = 0; k < lines.size(); ++k) {
      const bool stays = k < first || k >= last || lines[k].starts_with("# dialect:");
      if (stays) text += lines[k];
    }
    if (text == trials.test().text || !trials.is_fair(text) || !trials.adopt(text)) return false;
    for (size_t k = first; k < last; ++k) {
      if (!lines[k].starts_with("# dialect:")) lines[k].clear();
    }
    return true;
  };
  for (bool shrank = true; shrank;) {
    shrank = false;
    std::erase(lines, "");
    for (size_t run = std::bit_floor(lines.size()); run > 0; run /= 2) {
      // From the end, so that users go before what they use.
      for (size_t last = lines.size(); last > 0 && !trials.out_of_time();
           last -= std::min(run, last)) {
        shrank |= drop(last - std::min(run, last), last);
      }
    }
  }
}

}  // namespace uir::fuzz
