#include "jobs/archive.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "common/refusal.hpp"
#include "jobs/archive_format.hpp"

namespace uir::server {
namespace {

namespace fs = std::filesystem;
using Kind = ArchiveEntry::Kind;
using Parts = std::vector<std::string>;

constexpr size_t kMaxPathBytes = 1024;
constexpr size_t kMaxNameBytes = 255;
constexpr size_t kMaxPathDepth = 64;

[[noreturn]] void refuse_entry(const std::string& name, std::string_view complaint) {
  throw Refusal(Http::Unprocessable, "`{}` in the archive {}", name.substr(0, kMaxNameBytes),
                complaint);
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') ||
         (path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

Parts split_path(std::string_view path) {
  Parts parts;
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find_first_of("/\\"));
    if (!part.empty() && part != ".") parts.emplace_back(part);
    path.remove_prefix(std::min(path.size(), part.size() + 1));
  }
  return parts;
}

bool is_litter(const std::string& part) {
  return part == "__MACOSX" || part.starts_with("._") || part == ".DS_Store" ||
         part == "Thumbs.db" || part == "desktop.ini";
}

/// Where a name goes, or nowhere for what we leave out. Refuses one that leads anywhere but down.
std::string place_of(const std::string& name) {
  if (is_absolute(name)) refuse_entry(name, "has an absolute path");
  if (name.size() > kMaxPathBytes) refuse_entry(name, "has too long a path");
  const Parts parts = split_path(name);
  if (parts.size() > kMaxPathDepth) refuse_entry(name, "lies too deep");
  for (const std::string& part : parts) {
    if (part == "..") refuse_entry(name, "has `..` in its path");
    if (part.size() > kMaxNameBytes) refuse_entry(name, "has too long a name");
  }
  return std::ranges::any_of(parts, is_litter) ? "" : fmt::format("{}", fmt::join(parts, "/"));
}

/// What an archive holds, once that is known to be safe.
class Layout {
 public:
  explicit Layout(std::string_view bytes) {
    ArchiveReader reader(bytes);
    while (const auto entry = reader.next()) {
      reader.read([](std::string_view) {});
      if (const std::string place = place_of(entry->name); !place.empty()) add(place, *entry);
    }
    find_root();
    for (const auto& [place, entry] : entries_) {
      if (entry.kind != Kind::Folder) require_nothing_below(place, entry);
      if (entry.kind == Kind::SymbolicLink) require_link_stays(entry);
    }
    if (!has(kBuildScript) && std::ranges::none_of(kEntryPoints, [&](auto n) { return has(n); })) {
      throw Refusal(Http::Unprocessable, "the archive has no `{}`, `{}` or `{}` {}",
                    kEntryPoints[0], kEntryPoints[1], kBuildScript,
                    root_.empty() ? "at its top" : "in `" + root_ + "`");
    }
  }

  /// A name's path below the enclosing folders. Empty for those folders, and for litter.
  std::string relative(const std::string& name) const {
    const std::string place = place_of(name);
    return place.starts_with(root_) ? place.substr(root_.size()) : "";
  }

 private:
  bool has(std::string_view name) const {
    const auto found = entries_.find(root_ + std::string(name));
    return found != entries_.end() && found->second.kind != Kind::Folder;
  }

  void add(const std::string& place, const ArchiveEntry& entry) {
    if (entry.kind == Kind::Special) refuse_entry(entry.name, "is a device, a pipe or a socket");
    if (entry.kind == Kind::HardLink) {
      const auto target = entries_.find(place_of(entry.target));
      if (target == entries_.end() || target->second.kind != Kind::File) {
        refuse_entry(entry.name, "is a hard link to something other than one of its files");
      }
      if (target->first == place) return;  // tar was given the file twice.
    }
    if (entry.target.size() > kMaxPathBytes) refuse_entry(entry.name, "links to too long a path");
    // A file that was added again replaces the older one, as it does under tar.
    const ArchiveEntry& known = entries_.emplace(place, entry).first->second;
    if (known.kind != entry.kind || known.target != entry.target) {
      refuse_entry(entry.name, "appears twice");
    }
  }

  /// The deepest folder that holds every file. The names are sorted, so the first and last tell.
  void find_root() {
    const auto is_content = [](const auto& entry) { return entry.second.kind != Kind::Folder; };
    const auto first = std::find_if(entries_.begin(), entries_.end(), is_content);
    if (first == entries_.end()) throw Refusal(Http::Unprocessable, "the archive has no files");
    const std::string& last = std::find_if(entries_.rbegin(), entries_.rend(), is_content)->first;
    root_.assign(last.begin(), std::ranges::mismatch(last, first->first).in1);
    root_.erase(root_.rfind('/') + 1);
  }

  void require_nothing_below(const std::string& place, const ArchiveEntry& entry) const {
    const auto below = entries_.lower_bound(place + "/");
    if (below != entries_.end() && below->first.starts_with(place + "/")) {
      refuse_entry(below->second.name, "lies under `" + entry.name + "`, which is not a folder");
    }
  }

  /// A link climbs only through the real folders above it, and then descends. Each link that it
  /// meets on the way down stays inside for the same reason.
  void require_link_stays(const ArchiveEntry& entry) const {
    const Parts parts = split_path(entry.target);
    const auto descent = std::ranges::find_if(parts, [](auto& part) { return part != ".."; });
    if (entry.target.empty() || is_absolute(entry.target) ||
        descent - parts.begin() > std::ranges::count(relative(entry.name), '/') ||
        std::find(descent, parts.end(), "..") != parts.end()) {
      refuse_entry(entry.name, fmt::format("is a link that leaves it, to `{}`", entry.target));
    }
  }

  std::map<std::string, ArchiveEntry> entries_;
  std::string root_;  // Empty, or with a slash at its end.
};

/// A script as a shell needs it, whichever editor saved it. Anything else is left as it is.
std::string with_unix_text(const fs::path& path, std::string bytes) {
  const std::string name = path.filename();
  const bool script = decode_text(bytes.substr(0, 8)).starts_with("#!") || name.ends_with(".sh") ||
                      name == "Makefile" || std::ranges::count(kEntryPoints, name) != 0;
  if (!script) return bytes;
  const std::string text = decode_text(bytes);
  if (text.find('\0') != std::string::npos) return bytes;
  bytes.clear();
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.compare(i, 2, "\r\n") != 0) bytes += text[i];
  }
  return bytes;
}

}  // namespace

void inspect_archive(std::string_view bytes) { const Layout checked(bytes); }

void unpack_archive(std::string_view bytes, const fs::path& folder) {
  const Layout layout(bytes);
  // One time for all, so that `make` does not judge by the order in the archive.
  const auto unpacked_at = fs::file_time_type::clock::now();
  ArchiveReader reader(bytes);
  while (const auto entry = reader.next()) {
    const std::string relative = layout.relative(entry->name);
    if (relative.empty()) continue;
    const fs::path path = folder / relative;
    fs::create_directories(entry->kind == Kind::Folder ? path : path.parent_path());
    if (entry->kind == Kind::File) {
      std::string contents;
      reader.read([&](std::string_view block) { contents += block; });
      write_file(path, with_unix_text(path, std::move(contents)));
      fs::permissions(path, fs::perms{0755});  // A zip from Windows says nothing of what may run.
      fs::last_write_time(path, unpacked_at);
    } else if (fs::exists(fs::symlink_status(path))) {
      continue;
    } else if (entry->kind == Kind::SymbolicLink) {
      fs::create_symlink(entry->target, path);
    } else {
      fs::create_hard_link(folder / layout.relative(entry->target), path);
    }
  }
}

}  // namespace uir::server
