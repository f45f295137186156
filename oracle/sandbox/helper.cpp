#include "sandbox/helper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "sandbox/descriptor.hpp"
#include "sandbox/layers.hpp"
#include "sandbox/process.hpp"

namespace uir::sandbox {
namespace {

std::atomic<bool> interrupt_flag{false};
constexpr int kInterruptPollMs = 50;

/// A pipe from the job, and what has come out of it.
struct Stream {
  Stream() {
    std::array<int, 2> ends{};
    must(pipe2(ends.data(), O_CLOEXEC), "create a pipe");
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
    fcntl(ours.get(), F_SETFL, O_NONBLOCK);
  }

  /// Reads what is waiting. False once more than `limit` bytes have come.
  bool drain(size_t limit) {
    std::array<char, 1 << 16> block;
    for (;;) {
      const ssize_t count = read(ours.get(), block.data(), block.size());
      if (count <= 0) break;
      const size_t room = limit - bytes.size();
      bytes.append(block.data(), std::min<size_t>(count, room));
      if (static_cast<size_t>(count) > room) return false;
    }
    return true;
  }

  Descriptor ours, theirs;
  std::string bytes;
};

class MailboxFile {
 public:
  MailboxFile(std::string_view request, size_t reply_capacity)
      : file_(must(memfd_create("uir-mailbox", MFD_CLOEXEC), "create a file in memory")),
        capacity_(std::max(request.size(), reply_capacity)) {
    const MailboxHeader header{.request_size = request.size()};
    must(ftruncate(fd(), sizeof header + capacity_), "size a file in memory");
    transfer(pwrite, reinterpret_cast<const char*>(&header), sizeof header, 0);
    transfer(pwrite, request.data(), request.size(), sizeof header);
  }

  int fd() const { return file_.get(); }

  std::string reply() const {
    MailboxHeader header;
    transfer(pread, reinterpret_cast<char*>(&header), sizeof header, 0);
    std::string bytes(header.reply_size <= capacity_ ? header.reply_size : 0, '\0');
    transfer(pread, bytes.data(), bytes.size(), sizeof header);
    return bytes;
  }

 private:
  template <class Call, class Byte>
  void transfer(Call call, Byte* bytes, size_t size, size_t offset) const {
    for (size_t done = 0; done < size;) {
      const ssize_t count = call(fd(), bytes + done, size - done, offset + done);
      if (count <= 0) fail_with_errno("use a file in memory");
      done += count;
    }
  }

  Descriptor file_;
  size_t capacity_;
};

}  // namespace

void set_interrupted(bool interrupted) { interrupt_flag = interrupted; }

std::filesystem::path helper_path(std::string_view name) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& path : {folder / name, folder.parent_path() / "bin" / name}) {
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  throw Undecided("our helper program {} is not in {}; install or build it again", name,
                  folder.string());
}

class HelperPool::Helper {
 public:
  explicit Helper(std::vector<std::string> words) {
    std::array<int, 2> ends{};
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "create a socket");
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);

    // It inherits no descriptor, signal setting or secret of ours, and Ctrl-C does not reach it.
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, theirs.get(), kSocketFd);
    for (const int fd : {0, 1, 2})
      posix_spawn_file_actions_addopen(&files, fd, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, kSocketFd + 1);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&settings, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&settings, &signals);
    posix_spawnattr_setflags(
        &settings, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    const char* cgroup = getenv(kCgroupVariable);
    std::string variable = fmt::format("{}={}", kCgroupVariable, cgroup ? cgroup : "");
    const std::array<char*, 2> environment{variable.data(), nullptr};
    std::vector<char*> argv(words.size() + 1);
    for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

    const int error =
        posix_spawn(&pid_, argv[0], &files, &settings, argv.data(), environment.data());
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    errno = error;
    if (error != 0) fail_with_errno("start " + words[0]);
  }

  ~Helper() {
    if (idle) kill(-pid_, SIGKILL);  // It may still be loading, and has nothing to clear up.
    socket_ = Descriptor();
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  int socket() const { return socket_.get(); }

  bool send_order(Order order, const std::array<int, kJobFds>& fds) const {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof fds)> control{};
    iovec data{&order, sizeof order};
    const msghdr message{.msg_iov = &data,
                         .msg_iovlen = 1,
                         .msg_control = control.data(),
                         .msg_controllen = control.size()};
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    *rights = {.cmsg_len = CMSG_LEN(sizeof fds), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), fds.data(), sizeof fds);
    return sendmsg(socket(), &message, MSG_NOSIGNAL) == sizeof order;
  }

  void stop_job() const { send(socket(), "", 1, MSG_NOSIGNAL); }

  bool idle = false;

 private:
  pid_t pid_ = 0;
  Descriptor socket_;
};

HelperPool::HelperPool(std::vector<std::string> words) : words_(std::move(words)) {}
HelperPool::~HelperPool() = default;

std::unique_ptr<HelperPool::Helper> HelperPool::take() {
  for (const std::lock_guard lock(mutex_); !idle_.empty();) {
    std::unique_ptr<Helper> helper = std::move(idle_.back());
    idle_.pop_back();
    pollfd hung_up{helper->socket(), POLLIN, 0};
    if (poll(&hung_up, 1, 0) > 0) continue;
    helper->idle = false;
    return helper;
  }
  return std::make_unique<Helper>(words_);
}

void HelperPool::put_back(std::unique_ptr<Helper> helper) {
  helper->idle = true;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(helper));
}

void HelperPool::start_early() { put_back(take()); }

Answer HelperPool::call(const Order& order, std::string_view request, size_t reply_capacity) {
  if (interrupt_flag) throw Interrupted();
  const MailboxFile mailbox(request, reply_capacity);
  Stream out, err, trouble;
  std::unique_ptr<Helper> helper = take();
  const auto lost = [&] { return Undecided("our helper {} stopped unexpectedly", words_.back()); };
  if (!helper->send_order(
          order, {out.theirs.get(), err.theirs.get(), mailbox.fd(), trouble.theirs.get()})) {
    throw lost();
  }

  // We keep the pipes' other ends open too: the receipt tells of the end, and wakes us only once.
  bool overflowed = false;
  for (bool finished = false; !finished;) {
    std::array<pollfd, 3> events{
        {{helper->socket(), POLLIN, 0}, {out.ours.get(), POLLIN, 0}, {err.ours.get(), POLLIN, 0}}};
    poll(events.data(), overflowed ? 1 : events.size(), kInterruptPollMs);
    if (interrupt_flag) throw Interrupted();
    finished = events[0].revents != 0;
    if (overflowed) continue;
    overflowed = !out.drain(order.budget.output_bytes) || !err.drain(order.budget.output_bytes);
    if (overflowed) helper->stop_job();
  }
  Receipt receipt;
  if (recv(helper->socket(), &receipt, sizeof receipt, 0) != sizeof receipt) throw lost();
  put_back(std::move(helper));

  trouble.drain(PIPE_BUF);
  if (!trouble.bytes.empty()) throw Undecided("{}", trouble.bytes);
  return {.outcome = {.ending = overflowed ? Ending::Output : receipt.ending,
                      .code = receipt.code,
                      .out = std::move(out.bytes),
                      .err = std::move(err.bytes),
                      .cpu_seconds = receipt.cpu_seconds,
                      .budget = order.budget},
          .reply = mailbox.reply()};
}

}  // namespace uir::sandbox
