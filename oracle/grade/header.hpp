#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/source.hpp"

namespace uir {

/// What a test asks of a compiler.
enum class TestKind : uint8_t { Run, Simplify, Render, Cuda };

/// The compiler's subcommand: `run`, `simplify`, `render` or `render-cuda`.
std::string_view name_of(TestKind kind);
std::optional<TestKind> kind_named(std::string_view name);

/// How a run test's author expects it to end. The oracle has the last word.
enum class Expectation : uint8_t { Pass, AssertFail, Invalid, OverBudget };

std::string_view name_of(Expectation expectation);

/// `# render check: slot S >= V`
struct Threshold {
  uint32_t slot = 0;
  double least = 0;
};

/// What a file's header comments say. docs/grading.md lists them.
struct Header {
  std::optional<TestKind> kind;
  std::optional<Expectation> expect;
  uint64_t max_ops = 0;
  std::optional<Threshold> threshold;
  std::optional<double> speed;
  std::optional<uint64_t> copy_bytes;
  double seconds = 10;
  std::optional<uint64_t> max_bytes;
  std::string rule;  ///< The code of the rule that an invalid program breaks.
  bool keep_comments = false;
  bool convert = true;

  /// Lines that start as a header does and are not one, and were ignored.
  std::vector<std::string> malformed;
  /// Set if the headers ask for two kinds of test.
  std::string conflict;

  /// Why no test can be made of it, or nothing.
  std::string fault() const;
};

/// A header is a comment on a line of its own. Any other comment is prose.
Header read_header(const Source& source);

/// Whether a comment, given from after its `#`, is a well-formed header.
bool is_header(std::string_view comment);

}  // namespace uir
