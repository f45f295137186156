#pragma once

#include <bitset>

#include "fuzz/dice.hpp"
#include "fuzz/generate.hpp"

namespace uir::fuzz {

/// What a program may have. Each program gets its own few: one that leaves most things out has
/// room for much of the rest, and for how they meet.
enum class Feature : uint8_t {
  Always,
  Floats,
  Bools,
  EdgeValues,
  Tables,
  Spellings,  ///< Unusual ways to write a literal, and the official dialect's aliases and lists.
  Layout,     ///< Unusual white space, comments and line ends.
  DeadCode,
  Unguarded,  ///< Operands that may cause a run-time error.
  Stacks,
  Calls,
  SymbolicOffsets,
  Memory,
  Allocs,
  NestedViews,
  Large,
  LargeScratch,  ///< More than a stack holds.
  Chains,        ///< Long enough to meet the official budgets of week 1.
  Loops,
  NestedLoops,
  ZeroTrips,
  ComputedBounds,
  Accumulators,
  IdleEffects,  ///< An effect that ignores the range of its `end`.
  Tensors,
  Movement,
  Math,
  Sugar,
  Gradients,
  DataFiles,
  Upcast,
  Threads,
  Kernels,
  Bytes,
  Tiles,
  Devices,
  Count,
};

class Features {
 public:
  /// Some of what the syllabus has taught, with whatever a test of this kind cannot do without.
  Features(const Syllabus& syllabus, TestKind kind, Dice& dice);

  bool has(Feature feature) const { return set_[static_cast<size_t>(feature)]; }

 private:
  void set(Feature feature, bool on = true) { set_[static_cast<size_t>(feature)] = on; }

  std::bitset<static_cast<size_t>(Feature::Count)> set_;
};

/// The week in which the course brings in a kind of test.
int first_week(TestKind kind);

}  // namespace uir::fuzz
