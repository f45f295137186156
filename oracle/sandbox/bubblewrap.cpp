#include "sandbox/bubblewrap.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <set>

namespace uir::sandbox {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> matching(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

/// uir-oracle is a conforming compiler, our library is most of one, and the suite has the answers.
std::vector<fs::path> our_own_files() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  std::vector<fs::path> paths = matching(fmt::format(
      "{{/usr,/usr/local,{}}}/{{bin,include,lib,lib64,lib/*-linux-gnu,libexec,share}}/{{,lib}}uir*",
      folder.parent_path().string()));
  paths.push_back(folder / "uir-oracle");
  paths.push_back(folder / "uir-server");
  return paths;
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

class Wrapper {
 public:
  /// New namespaces, with nothing in view but the system's programs and libraries.
  Wrapper() {
    const auto program = find_program("bwrap");
    if (!program) throw Undecided("the sandbox needs bubblewrap, and there is no bwrap on PATH");
    add({*program, "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts",
         "--unshare-cgroup-try", "--hostname", "sandbox", "--new-session", "--cap-drop", "ALL"});
    if (geteuid() == 0) {
      // A user namespace would only rename root. Our code inside gives it up for good instead.
      for (const char* power : {"CAP_SETUID", "CAP_SETGID", "CAP_KILL", "CAP_CHOWN", "CAP_FOWNER",
                                "CAP_DAC_OVERRIDE"}) {
        add({"--cap-add", power});
      }
    }
    add({"--proc", "/proc", "--dev", "/dev"});
    static const std::vector<fs::path> system = matching(
        "{/usr,/bin,/sbin,/lib,/lib64,/etc/{alternatives,ld.so.*,java-*,ocamlfind.conf*}}");
    for (const fs::path& path : system) {
      if (path.parent_path() == "/" && fs::is_symlink(path)) {
        add({"--symlink", fs::read_symlink(path), path});
      } else {
        show(path);
      }
    }
  }

  void add(std::initializer_list<std::string> more) { words.insert(words.end(), more); }

  /// Left to itself, bubblewrap makes the folders above a mount private to their owner.
  void make_way(const fs::path& path) {
    if (path.parent_path() != "/") add({"--perms", "0755", "--dir", path.parent_path()});
  }

  void show(const fs::path& path) {
    const fs::path place = fs::absolute(path).lexically_normal();
    make_way(place);
    add({"--ro-bind", place, place});
    shown_.emplace_back(fs::weakly_canonical(place), place);
  }

  void scratch(const fs::path& path, uint64_t bytes) {
    make_way(path);
    add({"--perms", "1777", "--size", std::to_string(bytes), "--tmpfs", path});
  }

  void hide(const std::vector<fs::path>& paths) {
    std::set<fs::path> sorted;
    for (const fs::path& path : paths) {
      std::error_code missing;
      if (fs::path real = fs::canonical(path, missing); !missing) sorted.insert(std::move(real));
    }
    fs::path last;
    for (const fs::path& real : sorted) {
      if (!last.empty() && lies_in(real, last)) continue;
      last = real;
      for (const auto& [source, place] : shown_) {
        if (!lies_in(real, source)) continue;
        const fs::path seen = (place / real.lexically_relative(source)).lexically_normal();
        if (fs::is_directory(real)) {
          add({"--tmpfs", seen, "--remount-ro", seen});
        } else {
          add({"--ro-bind", "/dev/null", seen});
        }
      }
    }
  }

  std::vector<std::string> words;

 private:
  std::vector<std::pair<fs::path, fs::path>> shown_;  ///< Where it really is, and where it is seen.
};

}  // namespace

std::vector<std::string> wrap_helper(const fs::path& helper, const fs::path& visible) {
  Wrapper wrapper;
  wrapper.show(visible);
  wrapper.show(helper);
  wrapper.add({"--remount-ro", "/dev", "--remount-ro", "/", "--clearenv", helper});
  return wrapper.words;
}

std::vector<std::string> wrap_jail(const Jail& jail) {
  Wrapper wrapper;
  wrapper.scratch("/tmp", jail.disk_bytes);
  wrapper.scratch("/dev/shm", jail.disk_bytes);
  for (const fs::path& path : jail.visible) wrapper.show(path);
  static const std::vector<fs::path> ours = our_own_files();
  std::vector<fs::path> hidden = ours;
  hidden.insert(hidden.end(), jail.hidden.begin(), jail.hidden.end());
  wrapper.hide(hidden);
  if (jail.build) {
    wrapper.scratch(kJailHome, jail.disk_bytes);
  } else {
    wrapper.add({"--ro-bind", fs::absolute(jail.home), std::string(kJailHome)});
  }
  if (!jail.inputs.empty()) wrapper.scratch(fs::absolute(jail.inputs), jail.disk_bytes);
  if (jail.gpu) {
    for (const fs::path& device : matching("/dev/nvidia*"))
      wrapper.add({"--dev-bind", device, device});
    wrapper.show("/sys");
  }
  wrapper.add({"--remount-ro", "/dev", "--remount-ro", "/", "--as-pid-1", "--die-with-parent"});
  return wrapper.words;
}

}  // namespace uir::sandbox
