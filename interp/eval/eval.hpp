#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "program/program.hpp"

/// Running a program. Each function starts from fresh memory and keeps no state, so any number of
/// threads may call them at once. A run-time error is a value; going past the limit on memory or
/// steps throws LimitExceeded. Every NaN in a result is kCanonicalNan.
namespace uir {

/// A value, or the contents of memory.
struct Tensor {
  DType dtype = DType::I32;
  std::vector<int64_t> shape;
  std::vector<Bits> elements;  ///< In row-major order.

  /// `[[1 2] [3 4]]`. With more than `most` elements, `...` stands for the middle of long axes.
  std::string text(size_t most = SIZE_MAX) const;
};

/// The count that a loop has reached.
struct Counter {
  NodeId range = kNoNode;
  int32_t count = 0;
};

/// `%i = 1, %j = 0`
std::string counters_text(const Program& program, std::span<const Counter> counters);

/// A run of elements that has just been written. A `store` makes one, and an `mma` one for each row
/// of its tile. The spans last only for the call.
struct Write {
  NodeId node = kNoNode;
  NodeId storage = kNoNode;  ///< A buffer, whose slot is Graph::slot, or an alloc.
  int64_t first = 0;
  std::span<const Bits> elements;
  std::span<const Counter> counters;  ///< Outermost first.
};

/// How work is done, which never changes a result. Tests lower these to reach the fast paths with
/// small programs.
struct Tuning {
  /// Steps from which a loop nest is worth optimizing. At 0, whatever can be batched is.
  uint64_t batch_from = 256;
  uint64_t thread_from = 400'000;  ///< Estimated cycles of work for which to start a thread.
  unsigned vector_bits = 512;      ///< The widest vectors to use, if the processor has them.
};

struct EvalOptions {
  /// Unless given, those that the program was loaded with.
  std::optional<Limits> limits;
  /// The most to use; 0 means one for each processor. Small work uses none but the caller's.
  unsigned threads = 0;
  /// Contents for the buffers of these slots, each of its buffer's dtype and size, in place of the
  /// program's own. The caller keeps them alive.
  std::span<const Buffer> buffers;
  /// By slot, the elements of params that no call binds. Reaching any other is a run-time error.
  std::map<uint32_t, std::vector<Bits>> arguments;
  /// Sees each write in the order of execution. Loops then run one iteration at a time.
  std::function<void(const Write&)> on_write;
  Tuning tuning;
};

struct AssertsResult {
  enum class Status : uint8_t { Passed, Failed, RunTimeError };

  Status status = Status::Passed;
  /// Unless Passed: the assert that stopped the run, without its `%`, and why.
  std::string name;
  Diagnostic diagnostic;
};

/// What `run` does: each assert in file order, until one fails or has a run-time error. The limit
/// on steps is for all of them together.
AssertsResult run_asserts(const Program& program, const EvalOptions& options = {});

struct BuffersResult {
  std::vector<Buffer> buffers;      ///< In slot order; empty after an error.
  std::optional<Diagnostic> error;  ///< The first run-time error.
  /// One for each element computed or stored and each iteration of a loop, whatever the tuning.
  uint64_t steps = 0;
};

/// Executes what the outputs reach.
BuffersResult final_buffers(const Program& program, const EvalOptions& options = {});

/// The same without the copies: `each` sees the slot and the bytes of each buffer, perhaps on
/// several threads at once, and the result holds none.
BuffersResult view_final_buffers(
    const Program& program, const EvalOptions& options,
    const std::function<void(uint32_t, std::span<const std::byte>)>& each);

struct ValueResult {
  Tensor value;                     ///< No elements after an error, or if its loop never runs.
  std::optional<Diagnostic> error;  ///< The first run-time error.
};

/// The value of a node as written, or the contents of a version or view; inside a loop, the last.
/// `each`, if given, sees every one. Throws Undecided for an effect, an assert or a node that is
/// not scheduled (see LoadOptions::keep).
ValueResult evaluate(const Program& program, NodeId written, const EvalOptions& options = {},
                     const std::function<void(const Tensor&, std::span<const Counter>)>& each = {});

}  // namespace uir
