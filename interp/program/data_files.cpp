#include "program/data_files.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace uir {

DataLoader folder_loader(const std::filesystem::path& folder, const Limits& limits,
                         DataLoader download) {
  return [folder, limits, download = std::move(download)](
             const DataRequest& request) -> std::optional<std::vector<std::byte>> {
    if (request.url.starts_with("https://")) {
      if (!download) throw Undecided("{} is not downloaded here; supply it as a file", request.url);
      return download(request);
    }
    const auto root = std::filesystem::weakly_canonical(folder.empty() ? "." : folder);
    const auto file = std::filesystem::weakly_canonical(root / request.url);
    if (std::ranges::mismatch(root, file).in1 != root.end()) {
      throw DataRefused{request.url + " is a link that leaves the program's folder"};
    }
    if (!std::filesystem::is_regular_file(file)) return std::nullopt;
    return read_bytes(file, limits);
  };
}

}  // namespace uir
