#include "grade/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "grade/causes.hpp"
#include "grade/difference.hpp"

namespace uir {
namespace {

/// Tracing runs loops one iteration at a time, which past this many steps takes seconds.
constexpr uint64_t kMostTracedSteps = 50'000'000;
constexpr size_t kWindowSize = 4096;

/// How many f32 values lie between two that are not NaN. The zeros are one point.
int64_t ulps_between(Bits a, Bits b) {
  const auto rank = [](Bits bits) {
    const int64_t magnitude = bits & 0x7FFFFFFF;
    return as_i32(bits) < 0 ? -magnitude : magnitude;
  };
  return std::abs(rank(a) - rank(b));
}

std::string distance_text(DType dtype, Bits expected, Bits actual) {
  if (dtype == DType::Bool) return "";
  if (dtype != DType::F32) {
    return fmt::format(", off by {}", int64_t{as_i32(actual)} - as_i32(expected));
  }
  if (is_nan(expected) || is_nan(actual)) return "";
  return fmt::format(", {} apart", counted(ulps_between(expected, actual), "ULP"));
}

std::string extent_note(const Buffer& expected, const Buffer& actual, const Difference& wrong) {
  std::string note =
      fmt::format("{} of {} in slot {} {}: {}", wrong.count, counted(expected.size(), "element"),
                  expected.slot, wrong.count == 1 ? "differs" : "differ", wrong.pattern);
  if (expected.dtype != DType::F32 || wrong.count == 1) return note;
  int64_t worst = 0;
  for (size_t i = wrong.first; i < expected.size(); ++i) {
    if (same_bits(DType::F32, expected.get(i), actual.get(i))) continue;
    if (is_nan(expected.get(i)) || is_nan(actual.get(i))) return note;
    worst = std::max(worst, ulps_between(expected.get(i), actual.get(i)));
  }
  if (worst == 0) return note;
  return fmt::format("{}; the worst by {}", note, counted(worst, "ULP"));
}

/// Nothing if finding out would take too long.
std::optional<std::string> writer_note(const Contender& contender, const Trial& trial,
                                       NodeId buffer, int64_t index) {
  const Program& program = contender.program;
  if (trial.expected.steps > kMostTracedSteps && program.schedule.loops.size() > 1) return {};
  NodeId writer = kNoNode;
  std::vector<Counter> counters;
  const auto remember = [&](const Write& write) {
    const int64_t offset = index - write.first;
    if (write.storage != buffer || offset < 0 || offset >= std::ssize(write.elements)) return;
    writer = write.node;
    counters.assign(write.counters.begin(), write.counters.end());
  };
  final_buffers(
      program,
      {.threads = contender.terms.policy.threads, .buffers = trial.initial, .on_write = remember});
  if (writer == kNoNode) return "the program never writes that element, so it must keep its value";
  return fmt::format("the expected value was written by {} on line {} of the program{}{}",
                     program.describe(writer), program.line_of(writer),
                     counters.empty() ? "" : ", at ", counters_text(program, counters));
}

}  // namespace

std::string element_text(DType dtype, Bits bits) {
  const std::string literal = literal_text(dtype, bits);
  if (dtype == DType::Bool) return bits > 1 ? fmt::format("the byte 0x{:02x}", bits) : literal;
  if (dtype == DType::I8) return fmt::format("{} (0x{:02x})", literal, bits & 0xFF);
  return fmt::format("{} (0x{:08x})", literal, bits);
}

Check compare_bits(const Contender& contender, const Trial& trial) {
  constexpr size_t kMostSlotsShown = 4;
  const std::vector<Buffer>& expected = trial.expected.buffers;
  const std::vector<Buffer>& actual = *trial.run.buffers;
  Check row{.name = "bits"};
  size_t elements = 0;
  size_t wrong_slots = 0;
  for (size_t k = 0; k < expected.size(); ++k) {
    elements += expected[k].size();
    const Difference wrong = difference(expected[k], actual[k]);
    if (wrong.count == 0 || ++wrong_slots > kMostSlotsShown) continue;
    row.notes.push_back(extent_note(expected[k], actual[k], wrong));
    if (wrong_slots > 1) continue;

    const NodeId buffer = contender.program.schedule.outputs[k].buffer;
    const DType dtype = expected[k].dtype;
    const Bits want = expected[k].get(wrong.first);
    const Bits got = actual[k].get(wrong.first);
    row.message =
        fmt::format("slot {} ({}), index {}: expected {}, the kernel left {}{}", expected[k].slot,
                    contender.program.describe(buffer), wrong.first, element_text(dtype, want),
                    element_text(dtype, got), distance_text(dtype, want, got));
    if (auto note = writer_note(contender, trial, buffer, wrong.first)) row.notes.push_back(*note);
  }
  if (wrong_slots == 0) {
    row.message = fmt::format("{} in {}, all equal", counted(elements, "element"),
                              counted(expected.size(), "buffer"));
    return row;
  }
  row.status = Status::Fail;
  if (wrong_slots > kMostSlotsShown)
    row.notes.push_back(fmt::format("{} slots differ", wrong_slots));
  if (const std::optional<Cause> cause = likely_cause(contender, trial)) {
    row.cause = cause->code;
    row.notes.push_back("likely cause: " + cause->text);
  }
  return row;
}

std::vector<BufferWindow> windows_on(const Trial& trial) {
  constexpr size_t kMostWindows = 32;
  std::vector<BufferWindow> windows;
  for (size_t k = 0; k < trial.expected.buffers.size(); ++k) {
    const Buffer& expected = trial.expected.buffers[k];
    const Buffer* actual = trial.run.buffers ? &(*trial.run.buffers)[k] : nullptr;
    const Difference wrong = actual != nullptr ? difference(expected, *actual) : Difference();
    // Room is kept for the buffers that are wrong.
    if (windows.size() >= (wrong.count > 0 ? 2 : 1) * kMostWindows) continue;
    BufferWindow window{expected.slot, expected.dtype, expected.size(), wrong.count,
                        wrong.first / kWindowSize * kWindowSize};
    for (size_t i = window.first; i < std::min(window.size, window.first + kWindowSize); ++i) {
      window.expected.push_back(expected.get(i));
      if (actual != nullptr) window.actual.push_back(actual->get(i));
    }
    windows.push_back(std::move(window));
  }
  return windows;
}

}  // namespace uir
