#include "cc/helper/run/device_memory.hpp"

#include <array>
#include <cstring>
#include <map>

#include "cc/helper/run/memory.hpp"
#include "cc/helper/run/run.hpp"

namespace uir::cc {
namespace {

constexpr int kMaxDevices = 16;
constexpr size_t kDeviceBytes = size_t{1} << 34;
/// As cudaMalloc aligns. A GPU, too, lets a read stray this far.
constexpr size_t kAllocationAlignment = 256, kAllocationMargin = 4096;

struct Device {
  std::span<std::byte> space;
  size_t used = kPageBytes;
  std::map<const void*, std::span<std::byte>> allocations;

  void set_access(int protection) const {
    if (!space.empty()) protect(space.first(round_up(used + kPageBytes, kPageBytes)), protection);
  }
};

struct Devices {
  std::array<Device, kMaxDevices> all;
  int selected = 0;
  std::optional<int> open;
  uint8_t poison = 0;
} devices;

[[noreturn]] void misuse(unsigned line, std::string message) {
  stop_run(fault(Check::Execute, "device-misuse", line, std::move(message)));
}

Device& device_numbered(int number, unsigned line) {
  if (number < 0 || number >= kMaxDevices)
    misuse(line, fmt::format("there is no device {}", number));
  if (devices.open) misuse(line, "only host code may manage devices");
  return devices.all[number];
}

/// With `contents`, or else poison.
std::span<std::byte> allocate_on(int number, size_t bytes, const char* contents, unsigned line) {
  Device& device = device_numbered(number, line);
  if (device.space.empty()) device.space = reserve(kDeviceBytes, PROT_NONE);
  if (bytes > kDeviceBytes || device.used + bytes > kDeviceBytes / 2)
    misuse(line, fmt::format("device {} has no room for {} bytes", number, bytes));
  const std::span<std::byte> memory = device.space.subspan(device.used, bytes);
  device.used += round_up(bytes, kAllocationAlignment) + kAllocationMargin;
  device.allocations.emplace(memory.data(), memory);
  device.set_access(PROT_READ | PROT_WRITE);
  if (contents != nullptr) {
    std::memcpy(memory.data(), contents, bytes);
  } else {
    std::memset(memory.data(), devices.poison, bytes);
  }
  device.set_access(PROT_NONE);
  return memory;
}

void* on_allocate(int number, size_t bytes, unsigned line) {
  return allocate_on(number, bytes, nullptr, line).data();
}

void on_free(int number, const void* address, unsigned line) {
  Device& device = device_numbered(number, line);
  if (address != nullptr && device.allocations.erase(address) == 0)
    misuse(line, fmt::format("UIR_FREE of what is not allocated on device {}", number));
}

const Device& require_allocated(int number, const void* address, size_t bytes, const char* role,
                                unsigned line) {
  const Device& device = device_numbered(number, line);
  const auto after = device.allocations.upper_bound(address);
  if (after == device.allocations.begin() || !holds(std::prev(after)->second, address, bytes)) {
    misuse(line, fmt::format(
                     "the {} of this UIR_COPY of {} bytes is not inside an allocation on device {}",
                     role, bytes, number));
  }
  return device;
}

void on_device_copy(int to_number, void* to, int from_number, const void* from, size_t bytes,
                    unsigned line) {
  if (bytes == 0) return;
  const std::array ends{&require_allocated(to_number, to, bytes, "destination", line),
                        &require_allocated(from_number, from, bytes, "source", line)};
  for (const Device* device : ends) device->set_access(PROT_READ | PROT_WRITE);
  std::memmove(to, from, bytes);
  for (const Device* device : ends) device->set_access(PROT_NONE);
  pending_reply().copied_bytes += bytes;
}

void on_select(int number, unsigned line) {
  device_numbered(number, line);
  devices.selected = number;
}

}  // namespace

Symbols device_memory_symbols() {
  return {{"uir_emulator_allocate", address_of(on_allocate)},
          {"uir_emulator_free", address_of(on_free)},
          {"uir_emulator_copy", address_of(on_device_copy)},
          {"uir_emulator_select", address_of(on_select)}};
}

std::vector<std::span<std::byte>> start_device_memory(const RunRequest& request) {
  devices.poison = request.poison;
  std::vector<std::span<std::byte>> buffers;
  for (const std::string_view contents : request.buffers)
    buffers.push_back(allocate_on(0, contents.size(), contents.data(), 0));
  return buffers;
}

int selected_device() { return devices.selected; }

void open_device_memory(std::optional<int> device) {
  if (devices.open) devices.all[*devices.open].set_access(PROT_NONE);
  devices.open = device;
  if (devices.open) devices.all[*devices.open].set_access(PROT_READ | PROT_WRITE);
}

void explain_device_fault(const void* address) {
  for (int number = 0; number < kMaxDevices; ++number) {
    if (!holds(devices.all[number].space, address)) continue;
    stop_run(fault(Check::Execute, "device-memory", 0,
                   !devices.open ? fmt::format("host code touched the memory of device {}", number)
                   : devices.open == number
                       ? fmt::format("a kernel on device {} went far outside its buffers", number)
                       : fmt::format("a kernel on device {} touched the memory of device {}",
                                     *devices.open, number)));
  }
}

}  // namespace uir::cc
