#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "eval/budget.hpp"
#include "eval/code.hpp"
#include "eval/eval.hpp"

namespace uir::eval {

/// Thrown when a Check fails.
struct Trap {
  NodeId node = kNoNode;
  /// Whether this is known to be the first to fail. If not, what follows is not filled in.
  bool is_first = false;
  Bits a = 0;
  Bits b = 0;
  int64_t position = 0;  ///< The element, or for an Index the axis.
  std::vector<Counter> counters;
  std::vector<std::vector<Bits>> sides;  ///< For an assert on tensors that are not large.
};

/// Receives each Observe.
using Observer =
    std::function<void(NodeId, int64_t first, std::span<const Bits>, std::span<const Counter>)>;

/// One thread's state as it runs code.
class alignas(kCacheLine) Machine {
 public:
  Machine(const Code& code, Budget& budget, Crew& crew, const Observer& observer);

  /// Throws Trap or LimitExceeded.
  void run();

  /// Calls `work` for each task, on the loop's threads. Each has a machine of its own, which starts
  /// from this one's values and has a copy of all that is private to an iteration.
  void share(Id loop, int64_t tasks, const std::function<void(Machine&, int64_t task)>& work);

  float run(const Body& body, Bits* frame, float last) {
    const Step* step = body.steps.data();
    for (const Step* const end = step + body.steps.size();; step += Body::kRun) {
      last = step->run(step, frame, *this, last);
      if (end - step <= ptrdiff_t{Body::kRun}) return last;
    }
  }

  const Bits* vector(Place place) const { return vectors_[place - kRegister]; }
  Operand operand(Place place) const {
    return place >= kRegister ? Operand{vector(place), true} : Operand{&slots[place], false};
  }
  /// The register's own memory, which it stands for from now on.
  Bits* overwrite(Place place) {
    Bits* const own = registers_.get() + (place - kRegister) * code.register_words;
    point(place, own);
    return own;
  }
  Bits* register_words() { return registers_.get(); }
  void point(Place place, const Bits* lanes) { vectors_[place - kRegister] = lanes; }

  [[noreturn]] void trap(Id check) const;
  void observe(Id instruction) const;

  const Code& code;
  Budget& budget;
  Crew& crew;
  SharedKernels kernels;
  std::vector<Bits> slots;
  std::vector<Bits*> arrays;
  size_t lanes = 0;  ///< In the current batch.

 private:
  void allocate_private_arrays(Id loop);
  int64_t evaluate(const Affine& sum) const;
  std::vector<Counter> counters_around(Id instruction) const;

  const Observer& observer_;
  std::vector<Block> private_arrays_;
  Block registers_;
  std::vector<const Bits*> vectors_;
  std::vector<std::unique_ptr<Machine>> workers_;
};

}  // namespace uir::eval
