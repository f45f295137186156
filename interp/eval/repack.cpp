#include "eval/repack.hpp"

#include <algorithm>

namespace uir::eval {
namespace {

constexpr double kFewestRereads = 6;
constexpr double kLargestCopy = 1 << 22;

}  // namespace

bool is_worth_repacking(const Routine& routine, Id load, Id lanes) {
  const Instruction& access = routine[load];
  const int64_t stride = access.address.scale_of(lanes);
  if (stride == 0 || stride == 1 || routine.arrays[access.array].written) return false;
  const int64_t size = routine.arrays[access.array].size;
  double elements = 1;
  double rereads = 1;
  Affine by_counters{access.address.constant};
  for (Id loop = access.loop; loop != kNone; loop = routine[loop].loop) {
    const int64_t scale = access.address.scale_of(loop);
    (scale != 0 ? elements : rereads) *= routine[loop].number;
    by_counters = by_counters + Affine::of(loop, {0, routine[loop].number - 1}) * scale;
  }
  // The copy comes before any Check that keeps a counter within the array.
  return by_counters == access.address && by_counters.bounds().within(0, size - 1) &&
         rereads >= kFewestRereads && elements <= std::min<double>(kLargestCopy, size);
}

Id repack(Routine& routine, Id load, Id lanes) {
  std::vector<Affine::Term> axes = routine[load].address.terms;
  std::stable_partition(axes.begin(), axes.end(),
                        [&](const Affine::Term& term) { return term.value != lanes; });

  Affine source{routine[load].address.constant};
  Affine target;
  Affine packed;
  const Id nest = routine.size();
  Id loop = kNone;
  int64_t size = 1;
  for (const Affine::Term& axis : axes) {
    const int64_t extent = routine[axis.value].number;
    const Instruction next{.kind = Kind::Loop, .number = extent, .loop = Routine::kRoot};
    loop = loop == kNone ? routine.create(next) : routine.append(loop, next);
    const Affine counter = Affine::of(loop, {0, extent - 1});
    source = source + counter * axis.scale;
    target = target * extent + counter;
    packed = packed * extent + Affine::of(axis.value, {0, extent - 1});
    size *= extent;
  }

  const ArrayId copy = routine.arrays.size();
  routine.arrays.push_back({.size = size, .scope = Routine::kRoot, .written = true});
  const Id element = routine.append(loop, Instruction::load(routine[load].array, source));
  routine.append(loop, Instruction::store(copy, target, element));
  routine[load].array = copy;
  routine[load].address = packed;
  return nest;
}

}  // namespace uir::eval
