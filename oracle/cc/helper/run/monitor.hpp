#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "cc/helper/run/image.hpp"
#include "cc/helper/run/symbols.hpp"
#include "cc/protocol.hpp"

/// The runtime of an instrumented build (abi.hpp). It adds to the pending reply.
namespace uir::cc {

Symbols monitor_symbols();

/// Gives the pointers to call the kernel with.
std::vector<void*> start_monitor(const RunRequest& request, const Image& image,
                                 std::span<const std::span<std::byte>> buffers,
                                 std::span<std::byte> stack);

/// Adds the count and the trace of the accesses so far.
void report_accesses(RunReply& reply);
uint32_t last_monitored_line();

}  // namespace uir::cc
