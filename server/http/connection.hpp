#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>

namespace uir::server {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline in(std::chrono::seconds time) { return std::chrono::steady_clock::now() + time; }

/// An accepted socket, with buffered input. No call waits past its deadline.
class Connection {
 public:
  /// Takes over a non-blocking socket.
  explicit Connection(int socket) : socket_(socket) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// What has arrived and is not yet consumed.
  std::string_view input() const { return std::string_view(input_).substr(consumed_); }
  void consume(size_t count) { consumed_ += count; }

  /// Adds to the input. False at the end of the stream and at the deadline.
  bool receive(Deadline deadline);
  bool send(std::string_view bytes, Deadline deadline);

  /// Says goodbye, then discards input for a moment. Closing a socket with unread input resets it,
  /// which would cost a client that is still sending the answer that says why.
  void linger();

  /// From any thread: ends every wait, now and later.
  void interrupt() const;

  /// False while it waits for a request's head, when nothing is lost by interrupting it.
  std::atomic<bool> busy = false;

 private:
  bool wait(short events, Deadline deadline) const;

  int socket_;
  std::string input_;
  size_t consumed_ = 0;
};

}  // namespace uir::server
