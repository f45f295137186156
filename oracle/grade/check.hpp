#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "program/program.hpp"
#include "report/report.hpp"

namespace uir {

inline constexpr uint64_t kDefaultSeed = 1;

/// What holds for every program or test that one caller judges.
struct Policy {
  Rules rules = Rules::Strict;
  uint64_t seed = kDefaultSeed;   ///< For the other data of `inputs` and of simplify tests.
  unsigned threads = 0;           ///< For the evaluator; 0 means one for each processor.
  std::optional<double> seconds;  ///< The limit for each step, in place of a `# time:` header's.
  bool no_sandbox = false;        ///< Run submitted C even if the host lacks a layer.
};

struct CheckOptions {
  enum class Depth : uint8_t { Static, Asserts, Full };

  LoadOptions load;
  Policy policy;
  Depth depth = Depth::Full;  ///< Only Full starts a process.
  /// Judged in place of our own C. The bytes are as saved.
  std::optional<std::string> c;
  bool cuda = false;    ///< The C, ours or submitted, is what `render-cuda` prints.
  bool attach = false;  ///< Fill in Report::buffers and Report::our_c.
};

struct Checked {
  Report report;
  std::string c;                   ///< The submitted C as UTF-8, or else ours if it came to that.
  std::optional<Program> program;  ///< If it passed the static rules.
};

/// The main job: validates, runs the asserts, renders, applies the rules, compiles, runs and
/// compares. Whatever goes wrong is in the report. Any number of threads may call it.
Checked check(const Source& source, const CheckOptions& options = {});

}  // namespace uir
