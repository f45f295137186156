#include "base/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace uir {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void cannot(std::string_view verb, const std::filesystem::path& path) {
  throw Undecided("cannot {} {}: {}", verb, path.string(), std::strerror(errno));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, const Limits& limits) {
  const OpenFile file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
  if (!file) cannot("read", path);

  std::string bytes;
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    limits.require(&Limits::file_size, size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> block;
  while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    limits.require(&Limits::file_size, bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) cannot("read", path);
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const OpenFile file(std::fopen(path.c_str(), "wbe"));
  if (!file) cannot("write", path);
  if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), file.get());
  if (std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0) cannot("write", path);
}

}  // namespace uir
