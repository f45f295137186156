#include "sandbox/supervisor/confine.hpp"

#include <fcntl.h>
#include <grp.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <csignal>
#include <memory>

#include "sandbox/descriptor.hpp"
#include "sandbox/layers.hpp"

namespace uir::sandbox {
namespace {

class FilterRules {
 public:
  explicit FilterRules(uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    if (!context_) throw Undecided("cannot create a seccomp filter");
  }

  void add(uint32_t action, std::initializer_list<const char*> calls,
           std::initializer_list<scmp_arg_cmp> conditions = {}) {
    for (const char* call : calls) {
      const int number = seccomp_syscall_resolve_name(call);
      if (number < 0) continue;  // This architecture has no such call.
      errno = -seccomp_rule_add_array(context_.get(), action, number, conditions.size(),
                                      conditions.begin());
      if (errno != 0) fail_with_errno(fmt::format("filter {}", call));
    }
  }

  std::vector<sock_filter> compile() const {
    const Descriptor file(must(memfd_create("filter", MFD_CLOEXEC), "create a file in memory"));
    errno = -seccomp_export_bpf(context_.get(), file.get());
    if (errno != 0) fail_with_errno("compile a seccomp filter");
    const off_t size = lseek(file.get(), 0, SEEK_END);
    std::vector<sock_filter> program(size / sizeof(sock_filter));
    must(pread(file.get(), program.data(), size, 0), "read a seccomp filter");
    return program;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
};

constexpr scmp_arg_cmp has_flag(unsigned argument, uint64_t flag) {
  return {argument, SCMP_CMP_MASKED_EQ, flag, flag};
}

std::vector<sock_filter> compute_filter(bool may_read) {
  // ENOSYS also sends the C library from clone3, whose flags no filter can see, back to clone.
  FilterRules rules(SCMP_ACT_ERRNO(ENOSYS));
  rules.add(SCMP_ACT_ALLOW, {"read",
                             "write",
                             "writev",
                             "close",
                             "exit",
                             "exit_group",
                             "brk",
                             "mmap",
                             "munmap",
                             "mremap",
                             "mprotect",
                             "futex",
                             "sched_yield",
                             "sched_getaffinity",
                             "set_robust_list",
                             "rseq",
                             "getpid",
                             "gettid",
                             "rt_sigaction",
                             "rt_sigprocmask",
                             "rt_sigreturn",
                             "sigaltstack",
                             "restart_syscall",
                             "clock_gettime",
                             "gettimeofday",
                             "nanosleep",
                             "clock_nanosleep",
                             "pause",
                             "getrandom"});
  rules.add(SCMP_ACT_ALLOW, {"clone"}, {has_flag(0, CLONE_THREAD)});
  rules.add(SCMP_ACT_TRAP, {"tgkill"});
  if (may_read) {
    rules.add(SCMP_ACT_ALLOW, {"pread64", "lseek", "fstat", "newfstatat", "statx", "readlink",
                               "readlinkat", "access", "faccessat", "getcwd", "madvise"});
    rules.add(SCMP_ACT_ALLOW, {"openat"},
              {{2, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY}});
  }
  return rules.compile();
}

std::vector<sock_filter> jail_filter() {
  FilterRules rules(SCMP_ACT_ALLOW);
  constexpr uint32_t kRefuse = SCMP_ACT_ERRNO(ENOSYS);
  // Ways out of the namespaces, and large parts of the kernel that no compiler needs.
  rules.add(kRefuse, {"clone3",
                      "unshare",
                      "setns",
                      "mount",
                      "umount2",
                      "pivot_root",
                      "chroot",
                      "fsopen",
                      "fsmount",
                      "move_mount",
                      "open_tree",
                      "open_by_handle_at",
                      "ptrace",
                      "process_vm_readv",
                      "process_vm_writev",
                      "pidfd_getfd",
                      "bpf",
                      "perf_event_open",
                      "userfaultfd",
                      "io_uring_setup",
                      "keyctl",
                      "add_key",
                      "request_key",
                      "syslog",
                      "modify_ldt",
                      "fanotify_init"});
  rules.add(kRefuse, {"clone"}, {has_flag(0, CLONE_NEWUSER)});
  // Memory that belongs to no process, and so escapes the count.
  rules.add(kRefuse, {"memfd_create", "memfd_secret", "shmget", "msgget", "semget", "mq_open"});
  // Some families, such as vsock, reach past a network namespace.
  rules.add(SCMP_ACT_ERRNO(EAFNOSUPPORT), {"socket"}, {{0, SCMP_CMP_GT, AF_NETLINK, 0}});
  return rules.compile();
}

void forbid_new_privileges() {
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
}

}  // namespace

void give_up_root(uid_t user) {
  if (geteuid() != 0) return;
  must(setgroups(0, nullptr), "give up root's groups");
  must(setresgid(kNobody, kNobody, kNobody), "give up root's group");
  if (setresuid(user, user, user) < 0) must(setresuid(kNobody, kNobody, kNobody), "give up root");
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // A change of user clears it.
}

void restrict_files(const std::vector<std::string>& readable) {
  // Every right of the first version. Later ones guard calls that the seccomp filter refuses.
  const landlock_ruleset_attr handled{.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
  const Descriptor rules(
      must(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0), "use Landlock"));
  for (const std::string& path : readable) {
    const Descriptor folder(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (folder.get() < 0) continue;
    const landlock_path_beneath_attr rule{
        LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR, folder.get()};
    must(syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
         "add a Landlock rule");
  }
  forbid_new_privileges();
  must(syscall(SYS_landlock_restrict_self, rules.get(), 0), "apply Landlock");
}

SyscallFilter::SyscallFilter(Policy policy)
    : program_(policy == Policy::Jail ? jail_filter()
                                      : compute_filter(policy == Policy::ComputeAndRead)) {}

void SyscallFilter::install() const {
  forbid_new_privileges();
  const sock_fprog program{static_cast<unsigned short>(program_.size()),
                           const_cast<sock_filter*>(program_.data())};
  must(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "install a seccomp filter");
}

}  // namespace uir::sandbox
