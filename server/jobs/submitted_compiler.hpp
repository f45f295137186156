#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "sandbox/process.hpp"
#include "sandbox/temp_folder.hpp"
#include "suite/compiler.hpp"

namespace uir::server {

/// What one machine offers to submissions.
struct Host {
  std::vector<std::filesystem::path> toolchains;  ///< Read-only, with each one's bin on PATH.
  std::vector<std::string> environment;           ///< NAME=VALUE
  std::vector<std::filesystem::path> secrets;     ///< Masked, should a toolchain's folder hold one.
  bool no_sandbox = false;
};

/// A submission, unpacked and built in a jail of its own. Throws Undecided for a failure of ours.
class SubmittedCompiler {
 public:
  SubmittedCompiler(const std::string& archive, const JobLimits& limits, Host host);

  bool built() const { return !entry_point_.empty(); }
  const std::string& build_log() const { return build_log_; }

  /// Each call gets a fresh jail, with the built files read-only. Only for one that is built.
  sandbox::Outcome call(const Invocation& invocation) const;

 private:
  void build();
  bool has(std::string_view name) const;
  sandbox::Outcome run(sandbox::Command command, sandbox::Jail jail) const;

  const JobLimits limits_;
  const Host host_;
  const sandbox::TempFolder folder_;
  // The jail opens this up to its user; the folder around it stays ours alone.
  const std::filesystem::path home_ = folder_.path() / "submission";
  std::string entry_point_;
  std::string build_log_;
};

}  // namespace uir::server
