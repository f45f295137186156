#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct archive;

/// The only part that knows libarchive.
namespace uir::server {

struct ArchiveEntry {
  enum class Kind : uint8_t { File, Folder, SymbolicLink, HardLink, Special };

  Kind kind = Kind::File;
  std::string name;    ///< As it was written.
  std::string target;  ///< Of a link.
};

/// Reads a zip or a tarball from memory. Refuses one that is damaged, or that unpacks to too much.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes);

  std::optional<ArchiveEntry> next();

  /// The current entry's contents, a block at a time. Only what is read counts against the limit,
  /// and skipping over compressed bytes costs as much as reading them.
  void read(const std::function<void(std::string_view)>& each_block);

 private:
  [[noreturn]] void refuse_damage() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string current_;
  int64_t declared_ = 0;  // What is still to come of the current file, by its header.
  uint64_t entries_ = 0;
  uint64_t unpacked_ = 0;
};

/// A .tar.gz of the given contents, by path.
std::string make_tarball(const std::map<std::string, std::string>& files);

}  // namespace uir::server
