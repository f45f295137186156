#pragma once

#include <filesystem>

namespace uir::sandbox {

/// A private folder under TMPDIR. It is removed with whatever a command left in it, however deep
/// and whatever its permissions, and links are not followed.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace uir::sandbox
