#include "http/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace uir::server {

Connection::~Connection() { close(socket_); }

bool Connection::wait(short events, Deadline deadline) const {
  for (;;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return false;
    pollfd watched{socket_, events};
    const int ready = poll(&watched, 1, static_cast<int>(left.count()));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

bool Connection::receive(Deadline deadline) {
  input_.erase(0, consumed_);
  consumed_ = 0;
  std::array<char, 16 << 10> block;
  while (wait(POLLIN, deadline)) {
    const ssize_t count = recv(socket_, block.data(), block.size(), 0);
    if (count < 0 && errno == EAGAIN) continue;
    if (count > 0) input_.append(block.data(), count);
    return count > 0;
  }
  return false;
}

bool Connection::send(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno != EAGAIN || !wait(POLLOUT, deadline)) {
      return false;
    }
  }
  return true;
}

void Connection::linger() {
  shutdown(socket_, SHUT_WR);
  const Deadline deadline = in(std::chrono::seconds(5));
  while (receive(deadline)) consume(input().size());
}

void Connection::interrupt() const { shutdown(socket_, SHUT_RDWR); }

}  // namespace uir::server
