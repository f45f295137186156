#include "jobs/archive_format.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>

#include "base/undecided.hpp"
#include "common/clock.hpp"
#include "common/refusal.hpp"

namespace uir::server {
namespace {

constexpr uint64_t kMaxUnpackedBytes = 256 << 20;
constexpr uint64_t kMaxEntries = 20'000;

/// libarchive gives names in the thread's locale, and none at all if that cannot spell them.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

ArchiveEntry describe_entry(archive_entry* entry) {
  using Kind = ArchiveEntry::Kind;
  const std::string name = text_or_empty(archive_entry_pathname(entry));
  if (const char* target = archive_entry_hardlink(entry)) return {Kind::HardLink, name, target};
  switch (archive_entry_filetype(entry)) {
    case AE_IFREG: return {name.ends_with('\\') ? Kind::Folder : Kind::File, name};
    case AE_IFDIR: return {Kind::Folder, name};
    case AE_IFLNK: return {Kind::SymbolicLink, name, text_or_empty(archive_entry_symlink(entry))};
    default: return {Kind::Special, name};
  }
}

}  // namespace

ArchiveReader::ArchiveReader(std::string_view bytes)
    : archive_(archive_read_new(), archive_read_free) {
  const Utf8Locale locale;
  archive* reader = archive_.get();
  // Not "all", which would start other programs for the formats that it lacks.
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd,
                             archive_read_support_format_tar, archive_read_support_format_zip}) {
    support(reader);
  }
  if (archive_read_open_memory(reader, bytes.data(), bytes.size()) != ARCHIVE_OK) {
    throw Refusal(Http::Unprocessable, "this is not a zip or a tarball ({})",
                  text_or_empty(archive_error_string(reader)));
  }
  if (archive_filter_count(reader) > 2) {
    throw Refusal(Http::Unprocessable, "the archive is compressed more than once");
  }
}

void ArchiveReader::refuse_damage() const {
  throw Refusal(Http::Unprocessable, "the archive cannot be read{}: {}",
                current_.empty() ? "" : " at `" + current_ + "`",
                text_or_empty(archive_error_string(archive_.get())));
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  const Utf8Locale locale;
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(archive_.get(), &header);
  if (status == ARCHIVE_EOF) return {};
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse_damage();
  ArchiveEntry entry = describe_entry(header);
  if (entry.name.empty()) refuse_damage();
  current_ = entry.name.substr(0, 200);
  declared_ = entry.kind == ArchiveEntry::Kind::File ? archive_entry_size(header) : 0;
  if (++entries_ > kMaxEntries) {
    throw Refusal(Http::Unprocessable, "`{}` is past the {} entries that an archive may have",
                  current_, kMaxEntries);
  }
  return entry;
}

void ArchiveReader::read(const std::function<void(std::string_view)>& each_block) {
  std::array<char, 64 << 10> block;
  for (bool ended = false;;) {
    // The second count has a tarball's headers, which can be made as large as any file.
    const auto decompressed = static_cast<uint64_t>(archive_filter_bytes(archive_.get(), 0));
    if (unpacked_ > kMaxUnpackedBytes || decompressed > 2 * kMaxUnpackedBytes) {
      throw Refusal(Http::Unprocessable, "`{}` takes the archive past {} MiB when it is unpacked",
                    current_, kMaxUnpackedBytes >> 20);
    }
    la_ssize_t count = ended ? 0 : archive_read_data(archive_.get(), block.data(), block.size());
    if (count < 0) refuse_damage();
    if (count == 0) {
      if (declared_ <= 0) return;
      // libarchive fills in a sparse file's holes, except for one at its end.
      ended = true;
      block.fill(0);
      count = std::min<int64_t>(declared_, std::ssize(block));
    }
    declared_ -= count;
    unpacked_ += count;
    each_block({block.data(), static_cast<size_t>(count)});
  }
}

std::string make_tarball(const std::map<std::string, std::string>& files) {
  const Utf8Locale locale;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status >= ARCHIVE_WARN) return;
    throw Undecided("cannot make a tarball: {}", text_or_empty(archive_error_string(writer.get())));
  };
  const auto append = [](archive*, void* target, const void* block, size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  check(archive_write_add_filter_gzip(writer.get()));
  check(archive_write_set_format_pax_restricted(writer.get()));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [path, contents] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_mtime(entry.get(), now() / kSecond, 0);
    archive_entry_set_size(entry.get(), std::ssize(contents));
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), contents.data(), contents.size()));
  }
  check(archive_write_close(writer.get()));
  return bytes;
}

}  // namespace uir::server
