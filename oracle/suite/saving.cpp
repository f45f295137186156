#include "suite/saving.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/files.hpp"

namespace uir {

namespace fs = std::filesystem;

bool is_replaceable(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  return !fs::exists(status) || fs::is_regular_file(status);
}

void replace_file(const fs::path& path, std::string_view bytes) {
  if (!is_replaceable(path)) {
    write_file(path, bytes);
    return;
  }
  fs::create_directories(fs::absolute(path).parent_path());
  const fs::path draft = fmt::format("{}.{}.part", path.string(), gettid());
  write_file(draft, bytes);
  fs::rename(draft, path);
}

fs::path write_case(const fs::path& folder, const Test& test) {
  for (const auto& [url, bytes] : test.files) {
    if (url.starts_with("https://")) continue;
    fs::create_directories((folder / url).parent_path());
    write_file(folder / url, bytes);
  }
  fs::path file = folder / "case.uir";
  write_file(file, test.text);
  return file;
}

}  // namespace uir
