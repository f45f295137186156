#include "sandbox/warden/jail.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "sandbox/descriptor.hpp"
#include "sandbox/supervisor/confine.hpp"
#include "sandbox/supervisor/tree.hpp"
#include "sandbox/warden/copy_tree.hpp"
#include "sandbox/warden/execute.hpp"

namespace uir::sandbox {
namespace {

namespace fs = std::filesystem;

/// What the first process needs of the host, it reaches through these.
enum HostFd { kWardenFd = kTroubleFd + 1, kInputsFd, kHomeFd };

/// With a user for each jail, the kernel's limit on a user's processes is a limit on the jail's.
constexpr uid_t kFirstJailUser = 0x7000'0000;

void open_as(HostFd fd, const std::string& path) {
  if (path.empty()) return;
  const int opened = must(open(path.c_str(), O_PATH), "open " + path);
  if (opened == fd) return;
  dup2(opened, fd);
  close(opened);
}

fs::path path_of(HostFd fd) { return fmt::format("/proc/self/fd/{}", static_cast<int>(fd)); }

void copy_in(HostFd from, const fs::path& to, const Launch& launch, uid_t user) {
  errno = copy_tree(path_of(from), to, launch.disk_bytes);
  if (errno != 0) fail_with_errno("copy files into the jail");
  if (geteuid() != 0) return;
  const auto give = [&](const fs::path& path) {
    if (lchown(path.c_str(), user, kNobody) < 0)
      must(lchown(path.c_str(), kNobody, kNobody), "give files to the jail");
  };
  give(to);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(to)) give(entry);
}

/// False if the build left what cannot be kept.
bool keep_build(const Launch& launch) {
  const fs::path home = path_of(kHomeFd);
  for (const fs::directory_entry& entry : fs::directory_iterator(home)) fs::remove_all(entry);
  must(chmod(home.c_str(), 0755), "open up the submission's folder");
  const int error = copy_tree(launch.folder, home, launch.disk_bytes);
  if (error == 0) return true;
  errno = error;
  if (error != EFBIG && error != ENAMETOOLONG && error != EACCES) fail_with_errno("keep the build");
  dprintf(STDERR_FILENO, "What the build left cannot be kept: %s\n", strerror(error));
  return false;
}

LaunchEnding wait_for(pid_t leader, bool may_leave_processes) {
  Tree tree(leader);
  siginfo_t ended;
  while (tree.reap() && !tree.leader_ended()) waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT | __WALL);
  LaunchEnding result{tree.receipt().ending, tree.receipt().code};
  if (!may_leave_processes && result.ending == Ending::Exited) {
    constexpr double kStep = 0.01;
    for (double waited = 0; waited < kLingerSeconds && tree.reap(); waited += kStep)
      usleep(kStep * 1e6);
    if (tree.reap()) result.ending = Ending::LeftRunning;
  }
  tree.kill_all();
  return result;
}

}  // namespace

void enter_jail(const Launch& launch) {
  open_as(kWardenFd, "/proc/self/exe");
  open_as(kInputsFd, launch.inputs);
  open_as(kHomeFd, launch.built_home);
  std::vector<std::string> words = launch.bubblewrap;
  words.insert(words.end(), {path_of(kWardenFd), std::string(kInsideOption),
                             std::to_string(kFirstJailUser + getpid())});
  replace_process(words);
  fail_with_errno("start bubblewrap");
}

void keep_jail(uid_t user) {
  run_and_exit([&] {
    const Mailbox mailbox;
    const auto launch = decode<Launch>(mailbox.request());
    const bool is_build = !launch.built_home.empty();
    if (!launch.inputs.empty()) copy_in(kInputsFd, launch.inputs, launch, user);
    if (is_build) copy_in(kHomeFd, launch.folder, launch, user);
    // The command may be the same user as we are, and must not reach our descriptors in /proc.
    must(prctl(PR_SET_DUMPABLE, 0), "protect the jail's first process");
    const pid_t leader = must(fork(), "start a process");
    if (leader == 0) {
      run_and_exit([&] {
        umask(022);
        give_up_root(user);
        const rlimit threads{launch.threads + 1, launch.threads + 1};
        if (getuid() != kNobody) setrlimit(RLIMIT_NPROC, &threads);
        SyscallFilter(SyscallFilter::Policy::Jail).install();
        execute(launch, mailbox);
      });
    }
    LaunchEnding result = wait_for(leader, is_build);
    if (mailbox.has_reply()) return;
    if (is_build && result.ending == Ending::Exited && result.code == 0 && !keep_build(launch))
      result.code = 1;
    mailbox.reply(encode(result));
  });
}

}  // namespace uir::sandbox
