#include "cc/helper/run/emulator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>
#include <numeric>
#include <random>

#include "cc/helper/run/device_memory.hpp"
#include "cc/helper/run/fiber.hpp"
#include "cc/helper/run/run.hpp"

namespace uir::cc {
namespace {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kMaxBlockSize = 1024;
constexpr unsigned kAllLanes = ~0U;

struct Dim3 {
  unsigned x = 0, y = 0, z = 0;
};

enum class Wait : uint8_t { Nothing, Warp, Tile, Block, Returned };

void thread_main();

struct Thread {
  Fiber fiber{thread_main};
  Wait wait = Wait::Returned;
  unsigned lanes = 0;  ///< Of its warp, that it waits for.
  unsigned line = 0;
};

struct Emulator {
  Dim3 thread_index, block_index, block_size, grid_size;
  std::deque<Thread> threads;
  Thread* running = nullptr;
  std::optional<unsigned> unpaired_line;  ///< Where this block's threads first waited apart.
  void (*function)(void*) = nullptr;
  void* context = nullptr;
  std::span<std::byte> shared_memory;
  uint8_t poison = 0;
  ThreadOrder order = ThreadOrder::Rising;
  std::minstd_rand random;
} emulator;

[[noreturn]] void stop_emulator(const char* code, unsigned line, std::string message) {
  stop_run(fault(Check::Execute, code, line, std::move(message)));
}

void wait_for(Wait wait, unsigned lanes, unsigned line) {
  Thread* thread = emulator.running;
  if (thread == nullptr)
    stop_emulator("bad-launch", line, "a barrier outside a kernel; start kernels with UIR_LAUNCH");
  thread->wait = wait;
  thread->lanes = lanes;
  thread->line = line;
  thread->fiber.yield();
}

void thread_main() {
  for (;;) {
    emulator.function(emulator.context);
    wait_for(Wait::Returned, 0, 0);
  }
}

/// Visits 0 to `count` - 1, in this run's order. Shuffled, it goes round in strides.
template <class Visit>
void in_order(unsigned count, Visit visit) {
  uint64_t at = emulator.order == ThreadOrder::Falling ? count - 1 : 0;
  uint64_t stride = emulator.order == ThreadOrder::Falling ? count - 1 : 1;
  if (emulator.order == ThreadOrder::Shuffled) {
    at = emulator.random() % count;
    for (stride = emulator.random() % count; std::gcd(stride, uint64_t{count}) != 1;) ++stride;
  }
  for (unsigned i = 0; i < count; ++i) {
    visit(static_cast<unsigned>(at));
    at += stride;
    if (at >= count) at -= count;
  }
}

/// Frees the lanes whose partners have all arrived, or returned. False if there are none.
bool release_lanes(unsigned first, unsigned count) {
  unsigned at_sync = 0, at_tile = 0, present = 0;
  for (unsigned lane = 0; lane < count; ++lane) {
    const Wait wait = emulator.threads[first + lane].wait;
    if (wait == Wait::Warp) at_sync |= 1U << lane;
    if (wait == Wait::Tile) at_tile |= 1U << lane;
    if (wait != Wait::Returned) present |= 1U << lane;
  }
  if ((at_sync | at_tile) == 0) return false;
  bool released = false;
  for (unsigned lane = 0; lane < count; ++lane) {
    Thread& thread = emulator.threads[first + lane];
    if (at_tile != kAllLanes &&
        (thread.wait != Wait::Warp || (thread.lanes & present & ~at_sync) != 0))
      continue;
    thread.wait = Wait::Nothing;
    released = true;
  }
  if (released) return true;
  const unsigned stuck = first + std::countr_zero(at_tile != 0 ? at_tile : at_sync);
  stop_emulator(
      "divergent-barrier", emulator.threads[stuck].line,
      fmt::format("thread {} of block {} reaches this {} without the rest of its warp", stuck,
                  emulator.block_index.x, at_tile != 0 ? "`wmma` call" : "`__syncwarp()`"));
}

void run_warp(unsigned warp) {
  const unsigned first = warp * kWarpSize,
                 count = std::min(kWarpSize, emulator.block_size.x - first);
  do {
    in_order(count, [&](unsigned lane) {
      Thread& thread = emulator.threads[first + lane];
      if (thread.wait != Wait::Nothing) return;
      emulator.thread_index.x = first + lane;
      emulator.running = &thread;
      thread.fiber.resume();
    });
  } while (release_lanes(first, count));
}

/// Frees the threads at the block's barrier. False if all have returned. A GPU lets threads return
/// early, and pairs barriers by their count alone. Both together mean that some skipped one.
bool release_block() {
  const Thread* waiting = nullptr;
  bool some_returned = false;
  for (unsigned index = 0; index < emulator.block_size.x; ++index) {
    Thread& thread = emulator.threads[index];
    some_returned = some_returned || thread.wait == Wait::Returned;
    if (thread.wait == Wait::Returned) continue;
    if (waiting != nullptr && waiting->line != thread.line && !emulator.unpaired_line)
      emulator.unpaired_line = std::min(waiting->line, thread.line);
    waiting = &thread;
    thread.wait = Wait::Nothing;
  }
  if (waiting != nullptr && some_returned && emulator.unpaired_line) {
    stop_emulator("divergent-barrier", *emulator.unpaired_line,
                  fmt::format("some threads of block {} skip this `__syncthreads()`",
                              emulator.block_index.x));
  }
  return waiting != nullptr;
}

void run_block(unsigned block) {
  emulator.unpaired_line.reset();
  emulator.block_index.x = block;
  std::fill(emulator.shared_memory.begin(), emulator.shared_memory.end(),
            std::byte{emulator.poison});
  for (unsigned index = 0; index < emulator.block_size.x; ++index)
    emulator.threads[index].wait = Wait::Nothing;
  do {
    in_order((emulator.block_size.x + kWarpSize - 1) / kWarpSize, run_warp);
  } while (release_block());
}

void on_launch(void (*function)(void*), void* context, unsigned grid, unsigned block, bool flat,
               unsigned line) {
  if (emulator.running != nullptr)
    stop_emulator("bad-launch", line, "only host code may launch a kernel");
  if (!flat)
    stop_emulator("bad-launch", line, "a launch may use only the `.x` of its grid and block");
  if (grid == 0 || grid > INT32_MAX || block == 0 || block > kMaxBlockSize) {
    stop_emulator("bad-launch", line,
                  fmt::format("a GPU refuses a launch of {} blocks of {} threads",
                              static_cast<int>(grid), static_cast<int>(block)));
  }
  emulator.function = function;
  emulator.context = context;
  emulator.grid_size = {grid, 1, 1};
  emulator.block_size = {block, 1, 1};
  while (emulator.threads.size() < block) emulator.threads.emplace_back();
  open_device_memory(selected_device());
  in_order(grid, run_block);
  open_device_memory(std::nullopt);
  emulator.running = nullptr;
}

void on_sync_block(unsigned line) { wait_for(Wait::Block, 0, line); }
void on_sync_warp(unsigned lanes, unsigned line) { wait_for(Wait::Warp, lanes, line); }

void on_sync_tile(const void* address, size_t row_bytes, unsigned line) {
  if (reinterpret_cast<uintptr_t>(address) % 32 != 0 || row_bytes % 16 != 0) {
    stop_emulator("misaligned-tile", line,
                  "a `wmma` tile must start at a multiple of 32 bytes, and its stride must be a "
                  "multiple of 16 bytes");
  }
  wait_for(Wait::Tile, kAllLanes, line);
}

}  // namespace

Symbols emulator_symbols() {
  return {{"threadIdx", &emulator.thread_index},
          {"blockIdx", &emulator.block_index},
          {"blockDim", &emulator.block_size},
          {"gridDim", &emulator.grid_size},
          {"uir_emulator_launch", address_of(on_launch)},
          {"uir_emulator_sync_block", address_of(on_sync_block)},
          {"uir_emulator_sync_warp", address_of(on_sync_warp)},
          {"uir_emulator_sync_tile", address_of(on_sync_tile)}};
}

void start_emulator(const RunRequest& request, std::span<std::byte> shared_memory) {
  emulator.shared_memory = shared_memory;
  emulator.poison = request.poison;
  emulator.order = request.order;
}

}  // namespace uir::cc
