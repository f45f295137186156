#include "support/workspace.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <system_error>

#include "base/files.hpp"

namespace uir::test {

std::filesystem::path source_folder() { return UIR_SOURCE_FOLDER; }

std::filesystem::path program_folder() { return UIR_PROGRAM_FOLDER; }

Workspace::Workspace() {
  std::string name = std::filesystem::temp_directory_path() / "uir-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Workspace::write(const std::filesystem::path& name,
                                       std::string_view bytes) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, bytes);
  return file;
}

std::string Workspace::read(const std::filesystem::path& name) const {
  return read_file(path_ / name);
}

ShellResult Workspace::shell(std::string_view command) const {
  const std::string script = fmt::format(
      "cd '{0}' && export PATH='{1}':\"$PATH\" XDG_DATA_HOME='{0}/.data' "
      "XDG_CACHE_HOME='{0}/.cache' XDG_STATE_HOME='{0}/.state' && ({2}\n) </dev/null >.out 2>.err",
      path_.string(), program_folder().string(), command);
  const int status = std::system(script.c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

}  // namespace uir::test
