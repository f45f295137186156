#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "command_line/command_line.hpp"
#include "jobs/submitted_compiler.hpp"
#include "queue/redis.hpp"

/// Options that several commands take. Each is declared on construction, and read after parsing.
namespace uir::server {

class DatabaseOption {
 public:
  explicit DatabaseOption(CommandLine& line);

  std::filesystem::path path() const;
  /// For a command that would do the wrong thing to a new, empty database. Throws Undecided.
  std::filesystem::path existing_path() const;

 private:
  std::optional<std::string> path_;
};

class HostOptions {
 public:
  explicit HostOptions(CommandLine& line);

  /// Throws Undecided.
  Host host(const DatabaseOption& database) const;

 private:
  std::vector<std::string> toolchains_;
  std::vector<std::string> environment_;
  bool no_sandbox_ = false;
};

/// For the commands that run until they are stopped.
class QueueOptions {
 public:
  explicit QueueOptions(CommandLine& line);

  std::optional<RedisAddress> redis() const;
  /// Unless given, `by_default`.
  int workers(int by_default) const;
  int64_t lease_milliseconds() const;

 private:
  std::optional<std::string> url_;
  std::optional<int> workers_;
  int lease_seconds_ = 30;
};

int processor_count();

}  // namespace uir::server
