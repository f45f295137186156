#include "suite/last_failures.hpp"

#include <fmt/format.h>

#include <fstream>

#include "base/sha256.hpp"
#include "base/text.hpp"
#include "suite/saving.hpp"

namespace uir {

LastFailures::LastFailures(const std::filesystem::path& folder, const std::filesystem::path& suite,
                           Dialect dialect)
    : file_(folder /
            fmt::format("{}-{}", name_of(dialect),
                        sha256(std::filesystem::canonical(suite).string()).substr(0, 16))) {
  std::ifstream lines(file_);
  for (std::string name; std::getline(lines, name);) names_.insert(name);
}

bool LastFailures::contains(const std::string& name) const {
  return names_.contains(printable(name));
}

void LastFailures::update(std::span<const TestResult> results) {
  for (const TestResult& result : results) {
    if (result.verdict == Verdict::Pass) {
      names_.erase(result.name);
    } else {
      names_.insert(result.name);
    }
  }
  try_to_save([&] { replace_file(file_, fmt::to_string(fmt::join(names_, "\n"))); });
}

}  // namespace uir
