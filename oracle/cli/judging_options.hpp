#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "command_line/command_line.hpp"
#include "grade/check.hpp"

namespace uir::store {
class Database;
}

namespace uir::cli {

/// `--rules`, `--seed` and `--time`.
class PolicyOptions {
 public:
  /// `Fixed` is for a command that has a `--seed` of its own.
  enum class Seed : uint8_t { Option, Fixed };

  explicit PolicyOptions(CommandLine& line, Seed seed = Seed::Option);
  PolicyOptions(const PolicyOptions&) = delete;
  PolicyOptions& operator=(const PolicyOptions&) = delete;

  Policy policy() const;

 private:
  std::string rules_ = "strict";
  Policy policy_;
};

/// `--db` and `--no-record`.
class Recorder {
 public:
  explicit Recorder(CommandLine& line);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Calls `write` unless told not to record. A failure costs no verdict: it is printed on standard
  /// error, and given back.
  std::optional<std::string> record(const std::function<void(store::Database&)>& write);

 private:
  std::string path_;
  bool off_ = false;
  std::unique_ptr<store::Database> database_;
};

/// The rows on standard output, and the diagnostics or the error on standard error.
void print_report(const Report& report, const std::string& file);

/// The first Ctrl-C unwinds, so that temporary folders go. A second one kills.
void unwind_on_interrupt();

}  // namespace uir::cli
