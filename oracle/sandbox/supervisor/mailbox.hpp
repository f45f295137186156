#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "sandbox/protocol.hpp"

namespace uir::sandbox {

/// A job's view of its request, and its way to reply even after close_descriptors().
class Mailbox {
 public:
  Mailbox();

  /// Valid until the reply is written.
  std::string_view request() const { return {body_.data(), header_->request_size}; }

  bool has_reply() const { return header_->reply_size != 0; }

  /// Ends the job.
  [[noreturn]] void reply(std::string_view bytes) const;

  /// Call before running code that we do not trust.
  static void close_descriptors();

 private:
  MailboxHeader* header_;
  std::span<char> body_;
};

/// Runs a job, or a part of it in a new process, and ends that process. What it throws reaches the
/// caller as Undecided.
[[noreturn]] void run_and_exit(const std::function<void()>& job);

}  // namespace uir::sandbox
