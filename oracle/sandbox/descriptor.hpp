#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/undecided.hpp"

namespace uir::sandbox {

[[noreturn]] inline void fail_with_errno(std::string_view action) {
  throw Undecided("cannot {}: {}", action, std::generic_category().message(errno));
}

/// The result of a system call, unless it failed.
template <class T>
T must(T result, std::string_view action) {
  if (result < 0) fail_with_errno(action);
  return result;
}

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }

  int get() const { return fd_; }

 private:
  int fd_;
};

}  // namespace uir::sandbox
