#include "grade/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "emit/render.hpp"

namespace uir {
namespace {

constexpr unsigned kThreadsForTiming = 4;
/// The reference is not under test, and may be far slower than the kernels that are.
constexpr double kReferenceSeconds = 300;

Check row_if(bool passed, std::string name, std::string message) {
  return {std::move(name), passed ? Status::Pass : Status::Fail, std::move(message)};
}

bool has_thread_loop(const Program& program) {
  return std::ranges::any_of(program.schedule.loops, [&](const Loop& loop) {
    return loop.range != kNoNode && program.graph.axis(loop.range) == Axis::Thread;
  });
}

double reference_seconds(const Program& program, std::span<const Buffer> initial) {
  cc::Build build(
      render_reference(program), initial.size(),
      {.strict = false, .timed = true, .require_sandbox = false, .seconds = kReferenceSeconds});
  const cc::Run run = build.built() ? build.run(initial) : cc::Run();
  if (!run.buffers) throw Undecided("the reference rendering could not be timed");
  return run.seconds;
}

}  // namespace

Check check_threshold(const Threshold& threshold, std::span<const Buffer> buffers) {
  const auto buffer = std::ranges::find(buffers, threshold.slot, &Buffer::slot);
  if (buffer == buffers.end()) {
    throw Undecided("the header names slot {}, which no buffer has", threshold.slot);
  }
  const Bits bits = buffer->get(0);
  const double value = buffer->dtype == DType::F32 ? double{as_f32(bits)} : as_i32(bits);
  Check row = row_if(value >= threshold.least, "bits",
                     fmt::format("slot {}, index 0: {:.9g}, where at least {} is asked",
                                 threshold.slot, value, threshold.least));
  if (row.status == Status::Fail) row.cause = "below-threshold";
  return row;
}

Check check_speed(double goal, const Contender& contender, const Trial& trial) {
  if (contender.terms.cuda && !cc::uses_gpu()) {
    return {"speed", Status::Skipped, "the emulator's time says nothing about a GPU's"};
  }
  if (has_thread_loop(contender.program) &&
      std::thread::hardware_concurrency() < kThreadsForTiming) {
    return {"speed", Status::Skipped, "`thread` loops are timed only with four hardware threads"};
  }
  const double reference = reference_seconds(contender.program, trial.initial);
  return row_if(
      reference >= goal * trial.run.seconds, "speed",
      fmt::format("{:.2f} times the speed of the reference ({:.3g} ms against {:.3g} ms), "
                  "where {} is asked",
                  reference / trial.run.seconds, trial.run.seconds * 1000, reference * 1000, goal));
}

Check check_copies(uint64_t most_bytes, const Trial& trial) {
  return row_if(trial.run.copied_bytes <= most_bytes, "copies",
                fmt::format("UIR_COPY moved {} bytes, where {} are allowed", trial.run.copied_bytes,
                            most_bytes));
}

}  // namespace uir
