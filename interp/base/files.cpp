#include "base/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/pages.hpp"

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

template <class Bytes>
Bytes read_all(const std::filesystem::path& path, const Limits& limits) {
  const OpenFile file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
  if (!file) cannot("read", path);

  // One more than is expected, so that a regular file ends on its first read.
  std::error_code has_no_size;
  const auto expected = std::filesystem::file_size(path, has_no_size);
  size_t room = has_no_size ? 4096 : expected + 1;
  if (!has_no_size) limits.require(&Limits::file_size, expected);
  Bytes bytes;
  for (size_t filled = 0;; room = std::min(2 * room, limits.file_size) + 1) {
    bytes.reserve(room);
    prepare_to_fill(bytes.data(), room);
    bytes.resize(room);
    filled += std::fread(&bytes[filled], 1, room - filled, file.get());
    limits.require(&Limits::file_size, filled);
    if (std::ferror(file.get()) != 0) cannot("read", path);
    if (filled < room) {
      bytes.resize(filled);
      return bytes;
    }
  }
}

}  // namespace

std::string read_file(const std::filesystem::path& path, const Limits& limits) {
  return read_all<std::string>(path, limits);
}

std::vector<std::byte> read_bytes(const std::filesystem::path& path, const Limits& limits) {
  return read_all<std::vector<std::byte>>(path, limits);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const OpenFile file(std::fopen(path.c_str(), "wbe"));
  if (!file) cannot("write", path);
  if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), file.get());
  if (std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0) cannot("write", path);
}

}  // namespace uir
