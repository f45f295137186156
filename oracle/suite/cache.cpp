#include "suite/cache.hpp"

#include <fmt/format.h>

#include <chrono>

#include "base/files.hpp"
#include "base/sha256.hpp"
#include "cc/build.hpp"
#include "report/json.hpp"
#include "suite/saving.hpp"

namespace uir {
namespace {

namespace fs = std::filesystem;

/// A version number would miss a rebuild, and hashing the programs would take too long.
std::string tools_fingerprint() {
  const fs::path self = fs::read_symlink("/proc/self/exe");
  std::string identity(cc::compiler_version());
  for (const fs::path& program : {self, self.parent_path() / "uir-cc"}) {
    std::error_code missing;
    identity += fmt::format(" {} {}", fs::file_size(program, missing),
                            fs::last_write_time(program, missing).time_since_epoch().count());
  }
  return sha256(identity).substr(0, 16);
}

void remove_stale(const fs::path& folder) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code ignored;
  for (const fs::directory_entry& build : fs::directory_iterator(folder, ignored)) {
    if (build.last_write_time(ignored) < oldest) fs::remove_all(build, ignored);
  }
}

}  // namespace

VerdictCache::VerdictCache(const fs::path& folder) : folder_(folder / tools_fingerprint()) {
  std::error_code ignored;
  if (fs::create_directories(folder_, ignored)) remove_stale(folder);
}

std::string VerdictCache::key(const Test& test, const JudgeOptions& options,
                              std::string_view output) {
  const Policy& policy = options.policy;
  std::string facts = fmt::format("{} {} {} {} {} {} {} {}", sha256(test.name), sha256(test.text),
                                  sha256(output), name_of(test.dialect), test.roomy,
                                  name_of(policy.rules), policy.seed, policy.seconds.value_or(0));
  for (const auto& [url, bytes] : test.files) facts += fmt::format(" {} {}", url, sha256(bytes));
  for (const LimitOption& each : kLimitOptions)
    facts += fmt::format(" {}", options.limits.*each.limit);
  if (test.header().kind == TestKind::Cuda && cc::uses_gpu()) facts += " gpu";
  return sha256(facts);
}

std::optional<TestResult> VerdictCache::find(const std::string& key) const {
  std::error_code ignored;
  if (!fs::is_regular_file(folder_ / key, ignored)) return std::nullopt;
  try {
    return nlohmann::json::parse(read_file(folder_ / key)).get<TestResult>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void VerdictCache::store(const std::string& key, const TestResult& result) const {
  try_to_save([&] { replace_file(folder_ / key, json_line(result)); });
}

}  // namespace uir
