#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "grade/header.hpp"
#include "ir/types.hpp"

namespace uir {

/// One test, complete in itself. A generated program needs only `text`, with a header.
struct Test {
  /// Its path in the suite, without `.uir`. In the official dialect the last part also tells the
  /// author's expectation: `rejected_`, `mismatch_` or `overbudget_`.
  std::string name;
  std::string text;                          ///< The bytes as saved.
  std::map<std::string, std::string> files;  ///< Data files by relative url.
  Dialect dialect = Dialect::Draft;
  std::optional<int> week;
  /// Its C may be four times the size of ours, if that is more than the course allows.
  bool roomy = false;
  /// A run test in the official dialect, for a compiler that takes `run FILE` as in the draft.
  bool draft_contract = false;
  /// Where a file with this text lies, if one does. Judging never reads it.
  std::filesystem::path path;

  /// Whether a run test is put to the course's `./compile FILE`, which prints a verdict.
  bool official_contract() const { return dialect == Dialect::Official && !draft_contract; }
  /// In the official dialect, a test without a header is a run test.
  Header header() const;
  /// The folder that it lies in, unless that names its week.
  std::string topic() const;
};

}  // namespace uir
