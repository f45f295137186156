#include "fuzz/features.hpp"

#include <iterator>

namespace uir::fuzz {
namespace {

struct Lesson {
  Feature feature;
  int week;
  Feature needs = Feature::Always;
  int percent = 50;
};

using enum Feature;

/// What a feature needs comes before it.
constexpr Lesson kLessons[] = {
    {Floats, 1, Always, 65},
    {Bools, 1},
    {EdgeValues, 1, Always, 45},
    {Tables, 1, EdgeValues, 45},
    {Spellings, 1, Always, 25},
    {Layout, 1, Always, 12},
    {DeadCode, 1, Always, 40},
    {Unguarded, 1, Always, 35},
    {Stacks, 1},
    {Calls, 1, Always, 35},
    {SymbolicOffsets, 1},
    {Memory, 2},
    {Allocs, 2, Memory, 40},
    {NestedViews, 2, Memory, 35},
    {Large, 2, Always, 8},
    {Chains, 1, Always, 5},
    {LargeScratch, 3, Memory, 4},
    {Loops, 3, Memory, 35},
    {NestedLoops, 3, Loops, 30},
    {ZeroTrips, 3, Loops, 15},
    {ComputedBounds, 3, Loops, 15},
    {Accumulators, 3, Loops, 30},
    {IdleEffects, 3, Loops, 8},
    {Tensors, 4, Always, 40},
    {Movement, 5, Tensors, 40},
    {Math, 6, Floats, 30},
    {Sugar, 6, Always, 30},
    {Gradients, 6, Movement, 25},
    {DataFiles, 6, Memory, 12},
    {Upcast, 7, Loops, 25},
    {Threads, 7, Loops, 25},
    {Kernels, 8, Loops, 25},
    {Bytes, 9, Memory, 25},
    {Tiles, 9, Loops, 10},
    {Devices, 10, Kernels, 40},
};

}  // namespace

Features::Features(const Syllabus& syllabus, TestKind kind, Dice& dice) {
  // Earlier weeks get programs of their own, in which a later week's features do not drown them.
  int week = dice.percent(25) ? syllabus.week : dice.between(first_week(kind), syllabus.week);
  if (kind == TestKind::Simplify) week = 1;
  for (const Lesson& lesson : kLessons) {
    const int chance = lesson.week == week && week > 2 ? 2 * lesson.percent : lesson.percent;
    set(lesson.feature, lesson.week <= week && dice.percent(chance));
  }
  if (kind == TestKind::Render) set(Memory);
  if (kind == TestKind::Cuda) set(Kernels);
  if (kind == TestKind::Simplify) set(Tables, false), set(Chains, false);
  if (has(Gradients)) set(Floats);
  for (auto lesson = std::rbegin(kLessons); lesson != std::rend(kLessons); ++lesson) {
    if (has(lesson->feature)) set(lesson->needs);
  }
  set(Always);
  if (syllabus.dialect == Dialect::Draft) set(Devices, false);
  if (syllabus.dialect == Dialect::Official && week == 1) set(Floats, false);
}

int first_week(TestKind kind) {
  if (kind == TestKind::Cuda) return 8;
  return kind == TestKind::Render ? 2 : 1;
}

}  // namespace uir::fuzz
