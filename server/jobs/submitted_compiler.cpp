#include "jobs/submitted_compiler.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "jobs/archive.hpp"
#include "jobs/machine_lock.hpp"

namespace uir::server {
namespace {

constexpr size_t kLogEnd = 32 << 10;

/// The first error is near the start of a log, and the last words are at its end.
std::string both_ends(const std::string& log) {
  if (log.size() <= 2 * kLogEnd) return printable(log);
  return printable(fmt::format("{}\n[{} bytes left out]\n{}", log.substr(0, kLogEnd),
                               log.size() - 2 * kLogEnd, log.substr(log.size() - kLogEnd)));
}

uint64_t megabytes(int count) { return static_cast<uint64_t>(count) << 20; }

}  // namespace

SubmittedCompiler::SubmittedCompiler(const std::string& archive, const JobLimits& limits, Host host)
    : limits_(limits), host_(std::move(host)) {
  const MachineLock lock(MachineLock::Use::Job);
  std::filesystem::create_directory(home_);
  unpack_archive(archive, home_);
  build();
}

bool SubmittedCompiler::has(std::string_view name) const {
  // A build may have left a link to anywhere, so we do not follow one.
  const auto status = std::filesystem::symlink_status(home_ / name);
  return std::filesystem::is_regular_file(status) || std::filesystem::is_symlink(status);
}

void SubmittedCompiler::build() {
  const std::string script = has(kBuildScript) ? fmt::format("exec ./{} 2>&1", kBuildScript) : ":";
  const sandbox::Outcome outcome =
      run({.words = {"sh", "-c", script},
           .budget = {.cpu_seconds = static_cast<double>(limits_.build_seconds),
                      .sleep_seconds = std::min(60.0, 2.0 * limits_.build_seconds)}},
          {.build = true});
  build_log_ = both_ends(outcome.out + outcome.err);
  if (!build_log_.empty() && !build_log_.ends_with('\n')) build_log_ += '\n';
  // Only a jail kills a build's daemons for it without calling that a fault.
  const bool left_daemons = outcome.ending == sandbox::Ending::LeftRunning && outcome.code == 0;
  if (!outcome.exited_with(0) && !left_daemons) {
    build_log_ += fmt::format("The build {}.\n", outcome.describe());
    return;
  }
  const auto* found = std::ranges::find_if(kEntryPoints, [&](auto name) { return has(name); });
  if (found != kEntryPoints.end()) {
    entry_point_ = fmt::format("./{}", *found);
  } else {
    build_log_ += fmt::format("The build left no file `{}` or `{}` beside {}.\n", kEntryPoints[0],
                              kEntryPoints[1], kBuildScript);
  }
}

sandbox::Outcome SubmittedCompiler::call(const Invocation& invocation) const {
  sandbox::Command command{
      .words = {entry_point_}, .environment = invocation.environment, .budget = invocation.budget};
  command.words.insert(command.words.end(), invocation.arguments.begin(),
                       invocation.arguments.end());
  return run(std::move(command), {.inputs = invocation.file.parent_path()});
}

sandbox::Outcome SubmittedCompiler::run(sandbox::Command command, sandbox::Jail jail) const {
  std::string path = "PATH=";
  for (const auto& toolchain : host_.toolchains) path += (toolchain / "bin").string() + ":";
  command.environment.push_back(path + "/usr/local/bin:/usr/bin:/bin");
  command.environment.insert(command.environment.end(), host_.environment.begin(),
                             host_.environment.end());
  command.folder = home_;
  command.budget.memory_bytes = megabytes(limits_.memory_mb);
  command.budget.threads = limits_.processes;
  jail.home = home_;
  jail.visible = host_.toolchains;
  jail.hidden = host_.secrets;
  jail.disk_bytes = command.budget.file_bytes = megabytes(limits_.disk_mb);
  if (!host_.no_sandbox) command.jail = std::move(jail);
  return sandbox::run(command);
}

}  // namespace uir::server
