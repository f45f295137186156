#include "cc/helper/run/monitor.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include "cc/helper/abi.hpp"
#include "cc/helper/run/memory.hpp"
#include "cc/helper/run/parallel_for.hpp"
#include "cc/helper/run/run.hpp"
#include "cc/helper/run/shared_writes.hpp"
#include "cc/helper/run/traps.hpp"

namespace uir::cc {
namespace {

constexpr size_t kMaxSuspects = 16;
constexpr uint64_t kTraceMultiplier = 0x9E3779B97F4A7C15;

struct Object {
  std::span<std::byte> memory;
  const char* name;
  /// For a local: a byte for each of its own, non-zero until that is written.
  std::byte* unwritten;
};

struct Monitor {
  const RunRequest* request = nullptr;
  Object* objects = nullptr;  ///< By tag. Locals come and go at the end, as on the stack.
  uint64_t object_count = 1;
  uint64_t shared_count = 0;  ///< In a parallel loop: how many objects are older than it.
  SharedWrites shared_writes;
  std::span<std::byte> stack, stack_shadow, poison, zeros;
  std::vector<const char*> suspect_names;
  std::deque<std::string> buffer_names;
  uint64_t accesses = 0, trace = 0;
  uint32_t line = 0;
} monitor;

bool has_reported(Check check) {
  const std::vector<Finding>& findings = pending_reply().findings;
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return finding.check == check; });
}

void suspect(const char* name, uint64_t line, bool line_is_declaration) {
  std::vector<const char*>& names = monitor.suspect_names;
  if (names.size() == kMaxSuspects || std::find(names.begin(), names.end(), name) != names.end())
    return;
  names.push_back(name);
  pending_reply().suspects.push_back({name, static_cast<uint32_t>(line), line_is_declaration});
}

bool is_poisoned(const char* name) {
  const std::string& only = monitor.request->poisoned_name;
  return only.empty() || only == name;
}

std::string describe_stray(const char* access, const Object& object, const std::byte* address,
                           uint64_t bytes) {
  const int64_t offset = address - object.memory.data();
  const auto size = static_cast<int64_t>(object.memory.size());
  if ((bytes == 1 || bytes == 4) && offset % static_cast<int64_t>(bytes) == 0 &&
      size % bytes == 0) {
    return fmt::format("a {} of element {} of {}, which has {}", access,
                       offset / static_cast<int64_t>(bytes), object.name, size / bytes);
  }
  return fmt::format("a {} of {} bytes at byte {} of {}, which has {}", access, bytes, offset,
                     object.name, size);
}

[[gnu::cold]] void report_stray(bool writes, uint64_t tag, const std::byte* address,
                                uint64_t bytes) {
  const char* access = writes ? "write" : "read";
  if (!has_reported(Check::Bounds)) {
    pending_reply().findings.push_back(fault(
        Check::Bounds, fmt::format("{}-out-of-bounds", access), monitor.line,
        tag < monitor.object_count ? describe_stray(access, monitor.objects[tag], address, bytes)
                                   : fmt::format("a {} through a pointer to nothing, or to a local "
                                                 "of a function that has returned",
                                                 access)));
  }
  // The course's build may have survived this read, and died of something later.
  if (writes || monitor.request->engine != Engine::Diagnosing) stop_run();
}

/// A long one counts as many, so that the count bounds the time.
inline void count_access(uint64_t bytes) {
  monitor.accesses += 1 + std::min<uint64_t>(bytes, 1 << 30) / 128;
  if (monitor.accesses > monitor.request->max_accesses) stop_run();
}

void watch_shared_write(std::span<std::byte> memory, const char* name) {
  std::vector<Suspect>& clashes = pending_reply().clashes;
  if (monitor.shared_writes.clashes(memory, monitor.request->lose_races) && clashes.empty())
    clashes.push_back({name, monitor.line});
}

struct Place {
  std::byte* address;
  std::byte* unwritten = nullptr;
  const char* name = nullptr;
};

[[gnu::always_inline]] inline Place locate(uint64_t pointer, uint64_t bytes, uint64_t line,
                                           bool writes) {
  monitor.shared_writes.settle();
  monitor.line = line;
  count_access(bytes);
  auto* address = reinterpret_cast<std::byte*>(pointer & abi::kAddressMask);
  const uint64_t tag = pointer >> abi::kTagShift;
  if (tag == 0 || bytes == 0) return {address};
  const Object& object = monitor.objects[tag];
  if (tag >= monitor.object_count || !holds(object.memory, address, bytes)) {
    report_stray(writes, tag, address, bytes);
    return {address};
  }
  monitor.trace = monitor.trace * kTraceMultiplier + (tag << abi::kTagShift) +
                  (address - object.memory.data()) + (bytes << 32);
  if (writes && tag < monitor.shared_count) watch_shared_write({address, bytes}, object.name);
  if (object.unwritten == nullptr) return {address};
  return {address, object.unwritten + (address - object.memory.data()), object.name};
}

void suspect_if_unwritten(const Place& place, uint64_t bytes) {
  if (place.unwritten != nullptr &&
      std::any_of(place.unwritten, place.unwritten + bytes,
                  [](std::byte mark) { return mark != std::byte{0}; })) {
    suspect(place.name, monitor.line, false);
  }
}

void* on_read(uint64_t pointer, uint64_t bytes, uint64_t line) {
  const Place place = locate(pointer, bytes, line, false);
  suspect_if_unwritten(place, bytes);
  return place.address;
}

void* on_write(uint64_t pointer, uint64_t bytes, uint64_t line) {
  const Place place = locate(pointer, bytes, line, true);
  if (place.unwritten != nullptr) std::memset(place.unwritten, 0, bytes);
  return place.address;
}

void on_copy(uint64_t to, uint64_t from, uint64_t bytes, uint64_t line) {
  on_read(from, bytes, line);
  on_write(to, bytes, line);
}

uint64_t on_declare(std::byte* address, uint64_t bytes, const char* name) {
  const auto pointer = reinterpret_cast<uint64_t>(address);
  if (monitor.object_count == abi::kMaxObjects - 1) return pointer;
  monitor.objects[monitor.object_count] = {{address, bytes}, name, nullptr};
  return pointer | monitor.object_count++ << abi::kTagShift;
}

void on_forget(uint64_t pointer) {
  Object& object = monitor.objects[pointer >> abi::kTagShift];
  if (!holds(monitor.stack, object.memory.data(), object.memory.size())) return;
  count_access(object.memory.size());
  object.unwritten = &monitor.stack_shadow[object.memory.data() - monitor.stack.data()];
  std::memset(object.unwritten, 1, object.memory.size());
  std::memset(object.memory.data(), is_poisoned(object.name) ? monitor.request->poison : 0,
              object.memory.size());
}

const void* on_unwritten(const char* name, uint64_t line) {
  suspect(name, line, true);
  return (is_poisoned(name) ? monitor.poison : monitor.zeros).data();
}

uint64_t on_enter(uint64_t* depth, const char* name, uint64_t line) {
  if (++*depth == 2 && !has_reported(Check::Recursion)) {
    pending_reply().findings.push_back(
        fault(Check::Recursion, "recursion", line,
              fmt::format("{} reaches itself through a pointer", name)));
  }
  return monitor.object_count;
}

void on_leave(uint64_t* depth, uint64_t mark) {
  --*depth;
  monitor.object_count = mark;
}

void on_trap(uint64_t kind, uint64_t line) { stop_run(trap_fault(kind, line)); }

void on_parallel_for(int32_t count, void (*body)(int32_t, void*), void* context) {
  if (monitor.shared_count != 0) return parallel_for(count, body, context);
  monitor.shared_count = monitor.object_count;
  monitor.shared_writes.start_loop();
  while (count > 0) {
    monitor.shared_writes.start_iteration();
    body(--count, context);
    monitor.shared_writes.settle();
  }
  monitor.shared_count = 0;
}

}  // namespace

Symbols monitor_symbols() {
  return {{abi::kEnter, address_of(on_enter)},
          {abi::kLeave, address_of(on_leave)},
          {abi::kDeclare, address_of(on_declare)},
          {abi::kForget, address_of(on_forget)},
          {abi::kUnwritten, address_of(on_unwritten)},
          {abi::kRead, address_of(on_read)},
          {abi::kWrite, address_of(on_write)},
          {abi::kCopy, address_of(on_copy)},
          {abi::kTrap, address_of(on_trap)},
          {abi::kParallelFor, address_of(on_parallel_for)}};
}

std::vector<void*> start_monitor(const RunRequest& request, const Image& image,
                                 std::span<const std::span<std::byte>> buffers,
                                 std::span<std::byte> stack) {
  monitor.request = &request;
  monitor.objects = reinterpret_cast<Object*>(reserve(abi::kMaxObjects * sizeof(Object)).data());
  monitor.stack = stack;
  monitor.stack_shadow = reserve(stack.size());
  monitor.zeros = reserve(abi::kMaxScalarBytes);
  monitor.poison = reserve(abi::kMaxScalarBytes);
  std::memset(monitor.poison.data(), request.poison, monitor.poison.size());
  image.declare_statics();
  std::vector<void*> pointers;
  for (size_t i = 0; i < buffers.size(); ++i) {
    const std::string& name =
        monitor.buffer_names.emplace_back(fmt::format("buffer {}", request.slots[i]));
    pointers.push_back(
        reinterpret_cast<void*>(on_declare(buffers[i].data(), buffers[i].size(), name.c_str())));
  }
  return pointers;
}

void report_accesses(RunReply& reply) {
  reply.accesses = monitor.accesses;
  reply.trace = monitor.trace;
}

uint32_t last_monitored_line() { return monitor.line; }

}  // namespace uir::cc
