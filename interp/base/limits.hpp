#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/undecided.hpp"

namespace uir {

/// How much we take on. Going past a limit says nothing about the program, so it is an `error`.
struct Limits {
  uint64_t file_size = uint64_t{256} << 20;
  uint64_t nodes = 10'000'000;
  uint64_t nesting = 200;
  uint64_t params = 4096;
  uint64_t elements = uint64_t{1} << 36;
  uint64_t memory = uint64_t{4} << 30;
  uint64_t steps = 50'000'000'000;

  using Member = uint64_t Limits::*;

  /// Throws LimitExceeded if `amount` is past the limit.
  void require(Member limit, uint64_t amount) const {
    if (amount > this->*limit) exceed(limit);
  }
  [[noreturn]] void exceed(Member limit) const;
};

struct LimitOption {
  Limits::Member limit;
  std::string_view option;
  std::string_view counts;
};

inline constexpr std::array kLimitOptions{
    LimitOption{&Limits::file_size, "--max-file-size", "bytes in a file"},
    LimitOption{&Limits::nodes, "--max-nodes", "nodes, with calls and gradients expanded"},
    LimitOption{&Limits::nesting, "--max-nesting", "nested loops, nested lists or axes"},
    LimitOption{&Limits::params, "--max-params", "params in one expression"},
    LimitOption{&Limits::elements, "--max-elements", "elements in one value"},
    LimitOption{&Limits::memory, "--max-memory", "bytes of memory for values"},
    LimitOption{&Limits::steps, "--max-steps", "evaluation steps"},
};

class LimitExceeded : public Undecided {
 public:
  using Undecided::Undecided;
};

}  // namespace uir
