#include "commands/options.hpp"

#include <sched.h>

#include <cstdlib>

#include "common/clock.hpp"
#include "store/results.hpp"

namespace uir::server {
namespace {

std::optional<std::string> or_variable(const std::optional<std::string>& given, const char* name) {
  const char* value = std::getenv(name);
  return given || value == nullptr || *value == '\0' ? given : value;
}

}  // namespace

DatabaseOption::DatabaseOption(CommandLine& line) {
  line.option("--db", path_, "The database (default: $UIR_DB, or else that of uir-oracle)");
}

std::filesystem::path DatabaseOption::path() const {
  const auto given = or_variable(path_, "UIR_DB");
  return given ? std::filesystem::path(*given) : store::default_path();
}

std::filesystem::path DatabaseOption::existing_path() const {
  if (std::filesystem::exists(path())) return path();
  throw Undecided("there is no database at {}; name yours with --db", path().string());
}

HostOptions::HostOptions(CommandLine& line) {
  line.option("--toolchain", toolchains_,
              "A folder for submissions to see, read-only, with its bin on PATH");
  line.option("--env", environment_, "NAME=VALUE, for submissions and their builds");
  line.flag("--no-sandbox", no_sandbox_, "Run submitted code unconfined, on a disposable host");
}

Host HostOptions::host(const DatabaseOption& database) const {
  Host host{.environment = environment_, .no_sandbox = no_sandbox_};
  for (const std::string& folder : toolchains_) {
    if (!std::filesystem::is_directory(folder)) throw Undecided("{} is not a folder", folder);
    host.toolchains.push_back(std::filesystem::absolute(folder).lexically_normal());
  }
  for (const std::string& variable : environment_) {
    if (variable.find('=') == std::string::npos) throw Undecided("--env takes NAME=VALUE");
  }
  for (const char* suffix : {"", "-wal", "-shm"}) {
    host.secrets.emplace_back(std::filesystem::weakly_canonical(database.path()).string() + suffix);
  }
  return host;
}

QueueOptions::QueueOptions(CommandLine& line) {
  line.option("--queue", url_, "redis://[:PASSWORD@]HOST[:PORT][/N] (default: $UIR_QUEUE)");
  line.option("--workers", workers_,
              "Jobs to run at once (default: one for each processor; 0 for `serve --queue`)");
  line.option("--lease-seconds", lease_seconds_,
              "How long a silent worker keeps its job (default 30)");
}

std::optional<RedisAddress> QueueOptions::redis() const {
  const auto url = or_variable(url_, "UIR_QUEUE");
  return url ? std::optional(RedisAddress::parse(*url)) : std::nullopt;
}

int QueueOptions::workers(int by_default) const {
  const int count = workers_.value_or(by_default);
  if (count < 0 || count > 1024) throw Undecided("--workers must be from 0 to 1024");
  return count;
}

int64_t QueueOptions::lease_milliseconds() const {
  if (lease_seconds_ < 1) throw Undecided("--lease-seconds must be at least 1");
  return lease_seconds_ * kSecond;
}

int processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace uir::server
