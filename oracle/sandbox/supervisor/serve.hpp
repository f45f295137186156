#pragma once

#include <functional>

#include "sandbox/supervisor/mailbox.hpp"

namespace uir::sandbox {

/// The main() of a helper (protocol.hpp). For each order, `prepare` gets its kind in this process,
/// and `job` then runs in a child.
int serve(const std::function<void(int kind)>& prepare,
          const std::function<void(int kind, const Mailbox&)>& job);

}  // namespace uir::sandbox
