#pragma once

#include <forward_list>
#include <vector>

#include "eval/lanes.hpp"
#include "eval/product.hpp"
#include "eval/routine.hpp"

/// A routine as threaded code. Each instruction has the scalar slot of its Id, unless it shares a
/// Carry's, and one that varies has a vector register too.
namespace uir::eval {

class Machine;
struct Step;

/// Does its step and jumps to the next. `last` is the latest scalar result: handing it on in a
/// register spares a recurrence the trip through memory.
using Handler = float (*)(const Step* step, Bits* slots, Machine& machine, float last);

/// A slot, or a register with this bit set.
using Place = uint32_t;
inline constexpr Place kRegister = 1U << 31;
/// Two registers hold no value: one for indices and violations, one for a scalar on its way to
/// every lane of a store.
inline constexpr Place kScratch = kRegister;
inline constexpr Place kSpread = kRegister + 1;

/// Sums wrap at 32 bits, which every array fits in.
struct Address {
  struct Term {
    Place place = 0;
    Bits scale = 0;
  };

  ArrayId array = 0;
  Bits constant = 0;
  size_t array_size = 0;
  std::vector<Term> scalars;
  int64_t stride = 0;  ///< From one lane to the next.
  std::vector<Term> vectors;

  /// Of the first lane, but for `vectors`.
  Bits first(const Bits* slots) const {
    Bits sum = constant;
    for (const Term term : scalars) sum += slots[term.place] * term.scale;
    return sum;
  }
};

struct ChainCode {
  /// Stands for the result so far.
  static constexpr Place kItself = kRegister - 1;

  std::vector<Link> links;
  std::vector<Place> operands;
};

struct LoopCode;
struct ProductCode;

struct Step {
  Handler run = nullptr;
  Place out = 0;
  std::array<Place, 3> in{};
  union {
    const Address* address = nullptr;
    const ChainCode* chain;
    const LoopCode* loop;
    const ProductCode* product;
    MapKernel map;
    FoldKernel fold;
  };
};

/// Steps in runs of at most kRun, each ending in one that returns, so that the stack stays small
/// where the compiler makes no tail calls.
struct Body {
  static constexpr size_t kRun = 64;

  std::vector<Step> steps;
  Place held = 0;  ///< The slot whose value `last` has between iterations.
};

struct LoopCode {
  Id id = kNone;
  Body body;
  /// What follows in a Scan. The carried part runs for each lane, with the registers, shifted by
  /// that lane, for its slots.
  Body carried;
  Body later;
  uint64_t steps_per_iteration = 0;  ///< For a dynamic bound.
};

struct ProductCode {
  Product product;
  std::array<Address, 3> origins;  ///< Of a, b and c.
  unsigned threads = 1;
};

struct Code {
  const Routine& routine;
  Isa isa = Isa::Baseline;
  Body body;
  uint32_t registers = 0;
  uint32_t register_words = 0;  ///< The widest batch and its slack, or 0.
  /// By array: how many lanes have a copy of it, element by element.
  std::vector<uint32_t> copies;

  // What steps point to.
  std::forward_list<Address> addresses;
  std::forward_list<ChainCode> chains;
  std::forward_list<LoopCode> loops;
  std::forward_list<ProductCode> products;
};

Code assemble(const Routine& routine, Isa isa);

}  // namespace uir::eval
