#pragma once

#include <cstdint>
#include <memory>

#include "base/limits.hpp"
#include "ir/types.hpp"

namespace uir::eval {

/// Elements, one word each whatever their dtype. Whoever holds the only reference may write them.
using Block = std::shared_ptr<Bits>;

enum class Contents { Zeros, Anything };

/// The steps and the memory that one evaluation has used. It outlives its blocks, and only the
/// thread that made it uses it.
class Budget {
 public:
  explicit Budget(const Limits& limits) : limits_(limits) {}
  Budget(const Budget&) = delete;
  Budget& operator=(const Budget&) = delete;

  const Limits& limits() const { return limits_; }
  uint64_t steps() const { return steps_; }

  /// Called before the work, so that too much is refused at once. Throws LimitExceeded.
  void spend(uint64_t steps);
  /// Throws LimitExceeded unless this many more bytes would fit.
  void require_room(uint64_t bytes) const;
  /// Aligned for vectors. Throws LimitExceeded.
  Block allocate(int64_t words, Contents contents);

 private:
  Limits limits_;
  uint64_t steps_ = 0;
  uint64_t bytes_ = 0;
};

constexpr uint64_t saturating_add(uint64_t a, uint64_t b) {
  return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

constexpr uint64_t saturating_multiply(uint64_t a, uint64_t b) {
  return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

}  // namespace uir::eval
