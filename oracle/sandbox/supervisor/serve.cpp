#include "sandbox/supervisor/serve.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <optional>

#include "sandbox/descriptor.hpp"
#include "sandbox/supervisor/cgroup.hpp"
#include "sandbox/supervisor/tree.hpp"

namespace uir::sandbox {
namespace {

constexpr int kSampleMs = 20;

using JobFds = std::array<int, kJobFds>;

/// False when the caller has gone.
bool receive_order(Order& order, JobFds& fds) {
  for (;;) {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof fds)> control{};
    iovec data{&order, sizeof order};
    msghdr message{.msg_iov = &data,
                   .msg_iovlen = 1,
                   .msg_control = control.data(),
                   .msg_controllen = control.size()};
    const ssize_t size = recvmsg(kSocketFd, &message, 0);
    if (size <= 0) return false;
    if (size != sizeof order) continue;  // A wish to stop a job that has ended.
    const cmsghdr* rights = CMSG_FIRSTHDR(&message);
    if (rights == nullptr || rights->cmsg_len != CMSG_LEN(sizeof fds)) return false;
    std::memcpy(fds.data(), CMSG_DATA(rights), sizeof fds);
    return true;
  }
}

void set_limit(int resource, rlim_t value) {
  const rlimit limit{value, value};
  setrlimit(resource, &limit);  // It fails only where a lower limit already holds.
}

void become_job(const JobFds& fds, const Budget& budget) {
  // They arrived in rising order above the socket, so none is overwritten before it is copied.
  for (int i = 0; i < kJobFds; ++i) dup2(fds[i], i + 1);
  closefrom(kJobFds + 1);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_FSIZE, budget.file_bytes);
  set_limit(RLIMIT_CPU, static_cast<rlim_t>(std::min(budget.cpu_seconds, 1e9)) + 2);
}

class Watch {
 public:
  Watch(Tree& tree, const Budget& budget) : tree_(tree), budget_(budget) {}

  /// Takes a sample if one is due.
  std::optional<Ending> exceeded() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::milliseconds(kSampleMs)) return std::nullopt;
    // Time in which the host did not run even us is nobody's fault.
    const double step = std::min(std::chrono::duration<double>(now - last_).count(), 0.25);
    last_ = now;
    const Tree::Usage usage = tree_.measure();
    wall_ += step;
    if (!usage.runnable) asleep_ += step;
    if (tree_.leader_ended()) lingering_ += usage.runnable ? step / 10 : step;
    if (usage.memory_bytes > budget_.memory_bytes) return Ending::Memory;
    if (usage.threads > budget_.threads) return Ending::Threads;
    if (usage.cpu_seconds > budget_.cpu_seconds) return Ending::CpuTime;
    if (lingering_ > kLingerSeconds) return Ending::LeftRunning;
    if (asleep_ > budget_.sleep_limit()) return Ending::Asleep;
    if (wall_ > budget_.wall_limit()) return Ending::WallTime;
    return std::nullopt;
  }

 private:
  Tree& tree_;
  const Budget& budget_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  double wall_ = 0, asleep_ = 0, lingering_ = 0;
};

/// Nothing, if we were told to end.
std::optional<Receipt> supervise(pid_t leader, const Budget& budget, const sigset_t& signals) {
  const Descriptor signal_file(signalfd(-1, &signals, SFD_NONBLOCK));
  Tree tree(leader);
  Watch watch(tree, budget);
  std::optional<Ending> exceeded;
  bool told_to_end = false;
  while (!exceeded && !told_to_end) {
    std::array<pollfd, 2> events{{{kSocketFd, POLLIN, 0}, {signal_file.get(), POLLIN, 0}}};
    poll(events.data(), events.size(), kSampleMs);
    for (signalfd_siginfo signal; read(signal_file.get(), &signal, sizeof signal) > 0;) {
      told_to_end = told_to_end || signal.ssi_signo != SIGCHLD;
    }
    if (events[0].revents != 0 || !tree.reap()) break;
    exceeded = watch.exceeded();
  }
  tree.kill_all();
  if (told_to_end) return std::nullopt;
  Receipt receipt = tree.receipt();
  if (exceeded == Ending::LeftRunning && receipt.ending == Ending::Signalled) return receipt;
  if (receipt.cpu_seconds > budget.cpu_seconds) receipt.ending = Ending::CpuTime;
  receipt.ending = exceeded.value_or(receipt.ending);
  return receipt;
}

}  // namespace

int serve(const std::function<void(int)>& prepare,
          const std::function<void(int, const Mailbox&)>& job) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);

  Order order;
  for (JobFds fds; receive_order(order, fds);) {
    prepare(order.kind);
    const Cgroup cgroup;
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    const pid_t leader = fork();
    if (leader == 0) {
      become_job(fds, order.budget);
      run_and_exit([&] {
        cgroup.enter(order.budget);
        job(order.kind, Mailbox());
      });
    }
    if (leader < 0) dprintf(fds.back(), "cannot start a process: %m");
    for (const int fd : fds) close(fd);
    std::optional<Receipt> receipt =
        leader < 0 ? Receipt{} : supervise(leader, order.budget, signals);
    if (!receipt) return 1;
    if (cgroup.ran_out_of_memory()) receipt->ending = Ending::Memory;
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    send(kSocketFd, &*receipt, sizeof *receipt, MSG_NOSIGNAL);
  }
  return 0;
}

}  // namespace uir::sandbox
