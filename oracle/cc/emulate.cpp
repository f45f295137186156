#include "cc/emulate.hpp"

#include "cc/jobs.hpp"

namespace uir::cc {

Run emulate(std::string_view object, std::span<const Buffer> buffers, const Options& options) {
  constexpr double kEmulationSlowdown = 3;
  const auto attempt = [&](ThreadOrder order, uint8_t poison) {
    return run_job({.object = object, .engine = Engine::Emulator, .poison = poison, .order = order},
                   buffers, kEmulationSlowdown * options.seconds, options);
  };
  constexpr uint8_t kFirstPoison = 0xFF;
  const Attempt first = attempt(ThreadOrder::Rising, kFirstPoison);
  if (!first.reply.returned) return {.findings = {first.failure()}};

  // Any two threads meet in both orders, so a missing barrier cannot hide.
  for (const auto& [order, poison] :
       {std::pair{ThreadOrder::Falling, 0x7F}, {ThreadOrder::Shuffled, 0x00}}) {
    const Attempt other = attempt(order, poison);
    if (!other.reply.returned) return {.findings = {other.failure()}};
    const auto element = first_difference(first.reply, other.reply, buffers);
    if (!element) continue;
    const Attempt reordered = attempt(order, kFirstPoison);
    if (reordered.reply.returned && !first_difference(first.reply, reordered.reply, buffers)) {
      return {.findings = {fault(Check::Execute, "unwritten-memory", 0,
                                 *element + " depends on memory that was not yet written: neither "
                                            "`__shared__` nor UIR_ALLOC is zeroed")}};
    }
    return {
        .findings = {fault(
            Check::Execute, "race", 0,
            *element +
                " depends on the order in which threads run: is a `__syncthreads()` missing?")}};
  }
  return {.buffers = buffers_of(first.reply, buffers), .copied_bytes = first.reply.copied_bytes};
}

}  // namespace uir::cc
