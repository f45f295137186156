#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace uir::kernel {

/// Who touches memory, and between which barriers.
struct Actor {
  uint32_t era = 0;  ///< Counts the barriers over the whole grid, from 1. 0 is nobody.
  uint32_t group = 0;
  uint32_t epoch = 0;  ///< Counts the workgroup's barriers.
  uint32_t lane = 0;

  /// Whether what this actor did is certainly over for one that acts later.
  bool precedes(const Actor& later) const {
    return era < later.era || (group == later.group && (epoch < later.epoch || lane == later.lane));
  }
};

enum class Touch : uint8_t { Read, Write, Atomic };

struct Event {
  Actor actor;
  uint32_t instruction = 0;
};

/// Enough of one element's past to tell whether an access races with any earlier one.
class History {
 public:
  struct Conflict {
    Event event;
    Touch touch;
  };

  /// Records an access, and gives an earlier one that it races with.
  std::optional<Conflict> record(const Event& event, Touch touch);

  const Event& last_write() const { return write_; }

 private:
  /// Two are enough: of two that are unordered, any later access is unordered with at least one,
  /// or else follows a barrier that covers every access that was not kept.
  using Witnesses = std::array<Event, 2>;

  Event write_;
  Witnesses reads_;
  Witnesses atomics_;
};

}  // namespace uir::kernel
