#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "cc/helper/run/symbols.hpp"
#include "cc/protocol.hpp"

/// The emulator's devices. Page protection keeps their memories apart, and the host out of all.
namespace uir::cc {

Symbols device_memory_symbols();

/// Puts the buffers on device 0.
std::vector<std::span<std::byte>> start_device_memory(const RunRequest& request);

/// As UIR_DEVICE last chose.
int selected_device();

/// Lets code reach this device's memory and no other. With none, it reaches only the host's.
void open_device_memory(std::optional<int> device);

/// Stops the run if the address is a device's.
void explain_device_fault(const void* address);

}  // namespace uir::cc
