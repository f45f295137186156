#pragma once

#include <gtest/gtest.h>

#include <array>
#include <span>

#include "eval/eval.hpp"

namespace uir::test {

struct Strategy {
  const char* name;
  unsigned threads;
  Tuning tuning;

  EvalOptions options(std::span<const Buffer> buffers = {}) const {
    return {.threads = threads, .buffers = buffers, .tuning = tuning};
  }
};

inline constexpr Strategy kInOrder{"in order", 1, {.batch_from = uint64_t{1} << 40}};

/// Between them these reach each way to run a loop, on each instruction set that the host has.
inline constexpr std::array kStrategies{
    kInOrder,
    Strategy{"by default", 0, {}},
    Strategy{"cheapest, on threads", 3, {.batch_from = 1, .thread_from = 1500}},
    Strategy{"all batched, one thread", 1, {.batch_from = 0}},
    Strategy{"all batched, AVX2, on threads", 2, {0, 1500, 256}},
    Strategy{"all batched, baseline", 1, {.batch_from = 0, .vector_bits = 128}},
};

inline testing::AssertionResult same_buffers(std::span<const Buffer> expected,
                                             std::span<const Buffer> actual) {
  if (expected.size() != actual.size()) return testing::AssertionFailure() << "other buffers";
  for (size_t at = 0; at < expected.size(); ++at) {
    const Buffer& wanted = expected[at];
    if (wanted == actual[at]) continue;
    for (size_t k = 0; k < wanted.size(); ++k) {
      if (same_bits(wanted.dtype, wanted.get(k), actual[at].get(k))) continue;
      return testing::AssertionFailure()
             << "slot " << wanted.slot << ", element " << k << ": expected "
             << literal_text(wanted.dtype, wanted.get(k)) << ", got "
             << literal_text(wanted.dtype, actual[at].get(k));
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace uir::test
