#include "http/listener.hpp"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/undecided.hpp"
#include "common/clock.hpp"
#include "common/log.hpp"
#include "http/connection.hpp"
#include "http/conversation.hpp"

namespace uir::server {
namespace {

constexpr rlim_t kMaxConnections = 2048;
constexpr std::chrono::seconds kStopGrace{15};

struct NumericName {
  std::string host;
  std::string port;
};

NumericName numeric_name(const Endpoint& endpoint) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(reinterpret_cast<const sockaddr*>(&endpoint.address), endpoint.length, host.data(),
              host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), port.data()};
}

void switch_on(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

/// Raises the limit on open files if it must, and leaves half of them for the database and jobs.
size_t connection_capacity() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::clamp(2 * kMaxConnections, files.rlim_cur, files.rlim_max);
  setrlimit(RLIMIT_NOFILE, &files);
  return std::min(kMaxConnections, files.rlim_cur / 2);
}

/// The open connections and their threads.
class Peers {
 public:
  Peers(const RequestHandler& handler, std::stop_token stop)
      : handler_(handler), stop_(std::move(stop)) {}

  ~Peers() {
    std::unique_lock lock(mutex_);
    for (const Peer& peer : open_) {
      if (!peer.connection->busy) peer.connection->interrupt();
    }
    left_.wait_for(lock, kStopGrace, [&] { return open_.empty(); });
    for (const Peer& peer : open_) peer.connection->interrupt();
    left_.wait(lock, [&] { return open_.empty(); });
  }

  /// Returns once there is room, which the oldest idle connection makes if need be, or else the
  /// oldest.
  void make_room() {
    std::unique_lock lock(mutex_);
    while (open_.size() >= capacity_ && !stop_.stop_requested()) {
      const auto idle = std::ranges::find_if(open_, [](auto& p) { return !p.connection->busy; });
      (idle != open_.end() ? *idle : open_.front()).connection->interrupt();
      left_.wait_for(lock, std::chrono::milliseconds(100));
    }
  }

  void add(int socket) {
    const std::lock_guard lock(mutex_);
    closed_.clear();
    const auto peer = open_.insert(open_.end(), {std::make_unique<Connection>(socket)});
    try {
      peer->thread = std::jthread([this, peer] { attend(peer); });
    } catch (const std::system_error& error) {
      open_.erase(peer);
      log(Level::Error, "connection_dropped", {{"error", error.what()}});
    }
  }

 private:
  struct Peer {
    std::unique_ptr<Connection> connection;
    std::jthread thread;
  };

  void attend(std::list<Peer>::iterator peer) {
    try {
      converse(*peer->connection, handler_, stop_);
    } catch (const std::exception& error) {
      log(Level::Error, "connection_dropped", {{"error", error.what()}});
    }
    const std::lock_guard lock(mutex_);
    peer->connection.reset();
    closed_.splice(closed_.end(), open_, peer);
    left_.notify_one();
  }

  const RequestHandler& handler_;
  const std::stop_token stop_;
  const size_t capacity_ = connection_capacity();
  std::mutex mutex_;
  std::condition_variable left_;
  std::list<Peer> open_;
  std::list<Peer> closed_;  // Their threads are still to be joined.
};

}  // namespace

Endpoint Endpoint::resolve(const std::string& host, int port) {
  if (port < 0 || port > 65535) throw Undecided("{} is not a port", port);
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
    throw Undecided("cannot listen on `{}`: {}", host, gai_strerror(error));
  }
  Endpoint endpoint{.length = found->ai_addrlen};
  std::memcpy(&endpoint.address, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  return endpoint;
}

bool Endpoint::is_loopback() const { return is_loopback_address(numeric_name(*this).host); }

std::string Endpoint::url() const {
  const auto [host, port] = numeric_name(*this);
  return fmt::format("http://{}:{}", address.ss_family == AF_INET6 ? "[" + host + "]" : host, port);
}

bool is_loopback_address(const std::string& address) {
  in_addr ipv4{};
  return address == "::1" || (inet_pton(AF_INET, address.c_str(), &ipv4) == 1 &&
                              ntohl(ipv4.s_addr) >> 24 == IN_LOOPBACKNET);
}

Listener::Listener(const Endpoint& endpoint)
    : endpoint_(endpoint),
      socket_(socket(endpoint.address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  switch_on(socket_, SOL_SOCKET, SO_REUSEADDR);
  switch_on(socket_, IPPROTO_TCP, TCP_NODELAY);
  auto* address = reinterpret_cast<sockaddr*>(&endpoint_.address);
  if (bind(socket_, address, endpoint_.length) != 0 || listen(socket_, SOMAXCONN) != 0) {
    const std::string cause = std::generic_category().message(errno);
    close(socket_);
    throw Undecided("cannot listen on {}: {}", endpoint.url(), cause);
  }
  getsockname(socket_, address, &endpoint_.length);
}

Listener::~Listener() { close(socket_); }

void Listener::serve(const RequestHandler& handler, const std::stop_token& stop) const {
  const std::stop_callback wake(stop, [this] { shutdown(socket_, SHUT_RDWR); });
  Peers peers(handler, stop);
  while (!stop.stop_requested()) {
    const int accepted = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (accepted >= 0) {
      peers.make_room();
      peers.add(accepted);
    } else {
      sleep_for(stop, std::chrono::milliseconds(10));  // Out of files, perhaps, for now.
    }
  }
}

}  // namespace uir::server
