#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace uir::test {

/// The root of the checkout.
std::filesystem::path source_folder();

/// Where this build put its programs.
std::filesystem::path program_folder();

struct ShellResult {
  int exit = 0;
  std::string out;
  std::string err;
};

/// A temporary folder in which a test acts as a user would.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& path() const { return path_; }

  /// Creates the file and any folders above it.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const;

  /// Runs a shell command here, with our programs on PATH and XDG folders of its own.
  ShellResult shell(std::string_view command) const;

 private:
  std::filesystem::path path_;
};

}  // namespace uir::test
