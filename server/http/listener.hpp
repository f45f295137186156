#pragma once

#include <sys/socket.h>

#include <stop_token>
#include <string>

#include "http/message.hpp"

namespace uir::server {

struct Endpoint {
  sockaddr_storage address{};
  socklen_t length = sizeof address;

  /// Throws Undecided.
  static Endpoint resolve(const std::string& host, int port);

  bool is_loopback() const;
  std::string url() const;
};

/// Whether a numeric address, IPv4 or IPv6, is this machine's loopback.
bool is_loopback_address(const std::string& address);

/// A listening socket of our own. cpp-httplib's has a backlog of 5, shares its port with a second
/// server, leaks sockets to children, and lets idle connections use up its threads.
class Listener {
 public:
  /// Throws Undecided if the port is taken.
  explicit Listener(const Endpoint& endpoint);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// With the port that the system chose, if it was asked to.
  const Endpoint& endpoint() const { return endpoint_; }

  /// Gives each connection a thread until asked to stop, then lets requests in progress finish.
  void serve(const RequestHandler& handler, const std::stop_token& stop) const;

 private:
  Endpoint endpoint_;
  int socket_;
};

}  // namespace uir::server
