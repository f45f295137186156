#include "download/download.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/sha256.hpp"
#include "sandbox/process.hpp"

namespace uir {
namespace {

constexpr double kPatienceSeconds = 600;

std::string fetch(const std::string& url, const Limits& limits) {
  sandbox::Outcome outcome = sandbox::run(
      {.words = {"curl", "--disable", "--fail", "--silent", "--show-error", "--location",
                 "--globoff", "--proto", "=https", "--connect-timeout", "30", "--url", url},
       .budget = {.cpu_seconds = 60,
                  .sleep_seconds = kPatienceSeconds,
                  .output_bytes = limits.file_size}});
  if (outcome.ending == sandbox::Ending::Output) limits.exceed(&Limits::file_size);
  if (outcome.exited_with(0)) return std::move(outcome.out);
  const std::string complaint = outcome.err.substr(0, outcome.err.find('\n'));
  throw Undecided("cannot download {}: {}", url,
                  complaint.empty() ? "curl " + outcome.describe() : complaint);
}

/// A cache that cannot be written only costs another download.
void keep(const std::filesystem::path& file, std::string_view bytes) {
  const std::string partial = fmt::format("{}.{}", file.string(), gettid());
  try {
    std::filesystem::create_directories(file.parent_path());
    write_file(partial, bytes);
    std::filesystem::rename(partial, file);
  } catch (const std::runtime_error&) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
  }
}

}  // namespace

DataLoader cached_downloader(const Limits& limits) {
  return [limits](const DataRequest& request) -> std::optional<std::vector<std::byte>> {
    const auto file = cache_folder() / "data" / request.sha256;
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) {
      std::vector<std::byte> cached = read_bytes(file, limits);
      if (sha256(cached) == request.sha256) return cached;
    }
    const std::string fetched = fetch(request.url, limits);
    if (sha256(fetched) == request.sha256) keep(file, fetched);
    const auto bytes = std::as_bytes(std::span(fetched));
    return std::vector(bytes.begin(), bytes.end());
  };
}

}  // namespace uir
