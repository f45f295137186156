#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "cc/build.hpp"

namespace uir::cc {

inline Buffer integers(uint32_t slot, const std::vector<int32_t>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {slot, DType::I32, {bytes.begin(), bytes.end()}};
}

inline std::vector<int32_t> values_of(const Buffer& buffer) {
  std::vector<int32_t> values(buffer.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = as_i32(buffer.get(i));
  return values;
}

/// A file, built and run on `a` = {1, 2, 3, 4} and `o` = {0, 0, 0, 0} unless told otherwise.
struct Trial {
  explicit Trial(const std::string& source, const Options& options = {},
                 const std::vector<Buffer>& buffers = {integers(0, {1, 2, 3, 4}),
                                                       integers(1, {0, 0, 0, 0})}) {
    Build build(source, buffers.size(), options);
    findings = build.findings();
    if (build.built()) run = build.run(buffers);
    findings.insert(findings.end(), run.findings.begin(), run.findings.end());
    if (run.buffers) output = values_of(run.buffers->back());
  }

  /// "check code:line" for each, joined by commas.
  std::string listed(Weight weight) const {
    std::string text;
    for (const Finding& finding : findings) {
      if (finding.weight != weight) continue;
      text += fmt::format("{}{} {}:{}", text.empty() ? "" : ", ", name_of(finding.check),
                          finding.code, finding.line);
    }
    return text;
  }

  std::string faults() const { return listed(Weight::Fault); }
  std::string message() const { return findings.empty() ? "" : findings.front().message; }

  std::vector<Finding> findings;
  Run run;
  std::vector<int32_t> output;
};

inline const std::vector<int32_t> kCopied{1, 2, 3, 4};
inline constexpr Options kCourse{.strict = false};

/// `before` starts on line 1, and `body` on the next line after it.
inline std::string kernel_of(const std::string& body, const std::string& before = "") {
  return before + "\nvoid kernel(int* a, int* o) { " + body + " }\n";
}

inline std::string copying(const std::string& body, const std::string& before = "") {
  return kernel_of(body + " o[0] = a[0]; o[1] = a[1]; o[2] = a[2]; o[3] = a[3];", before);
}

/// A file, and the faults that it must get.
struct Case {
  std::string source;
  std::string faults;
};

inline void expect_faults(const Options& options, const std::vector<Case>& cases) {
  for (const auto& [source, faults] : cases) {
    const Trial trial(source, options);
    EXPECT_EQ(trial.faults(), faults) << source << trial.message();
  }
}

/// Each copies `a` to `o`, with every check carried out and passed.
inline void expect_correct(const Options& options, const std::vector<std::string>& sources) {
  for (const std::string& source : sources) {
    const Trial trial(source, options);
    EXPECT_EQ(trial.faults() + trial.listed(Weight::Skipped), "") << source << trial.message();
    EXPECT_EQ(trial.output, kCopied) << source;
  }
}

}  // namespace uir::cc
