#pragma once

#include <string>
#include <vector>

#include "sandbox/supervisor/mailbox.hpp"

namespace uir::sandbox {

/// Replaces this process. Returns only on failure, with errno set.
void replace_process(std::vector<std::string> words);

/// Becomes the command, or replies that it could not be started.
[[noreturn]] void execute(const Launch& launch, const Mailbox& mailbox);

}  // namespace uir::sandbox
