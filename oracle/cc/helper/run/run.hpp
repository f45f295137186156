#pragma once

#include "cc/protocol.hpp"
#include "sandbox/supervisor/mailbox.hpp"

namespace uir::cc {

/// Calls a kernel once, in this process, which is already confined and has no other use.
[[noreturn]] void run_and_reply(const RunRequest& request, const sandbox::Mailbox& mailbox);

/// For the runtime that the kernel calls: the reply so far, and ways to send it early.
RunReply& pending_reply();
[[noreturn]] void stop_run();
[[noreturn]] void stop_run(Finding finding);

}  // namespace uir::cc
