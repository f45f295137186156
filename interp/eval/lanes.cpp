#include "eval/lanes.hpp"

#include <algorithm>
#include <concepts>
#include <cstring>

#include "eval/routine.hpp"

namespace uir::eval {
namespace {

constexpr size_t kGroupBytes = kGroup * sizeof(Bits);

template <class Function>
struct Map {
  static constexpr int kArity = std::invocable<Function, Bits>         ? 1
                                : std::invocable<Function, Bits, Bits> ? 2
                                                                       : 3;

  template <int kWords>
  [[gnu::flatten]] static void run(Bits* out, const Operand* operands, size_t count) {
    alignas(kGroupBytes) Bits spread[kArity][kGroup];
    const Bits* in[kArity];
    size_t advance[kArity];
#pragma GCC unroll 3
    for (int k = 0; k < kArity; ++k) {
      const Bits first = *operands[k].words;
#pragma omp simd
      for (int lane = 0; lane < kGroup; ++lane) spread[k][lane] = first;
      in[k] = operands[k].varies ? operands[k].words : spread[k];
      advance[k] = operands[k].varies ? kGroup : 0;
    }
    for (const Bits* const end = out + count; out < end; out += kGroup) {
#pragma omp simd
      for (int lane = 0; lane < kGroup; ++lane) {
        if constexpr (kArity == 1) out[lane] = Function()(in[0][lane]);
        if constexpr (kArity == 2) out[lane] = Function()(in[0][lane], in[1][lane]);
        if constexpr (kArity == 3) out[lane] = Function()(in[0][lane], in[1][lane], in[2][lane]);
      }
#pragma GCC unroll 3
      for (int k = 0; k < kArity; ++k) in[k] += advance[k];
    }
  }
};

// The compiler vectorizes this only where it knows that the order cannot show: for integers.
template <class Function>
struct Fold {
  template <int kWords>
  static Bits run(Bits total, const Bits* lanes, Bits* running, size_t count) {
    if (running == nullptr) {
      for (size_t lane = 0; lane < count; ++lane) total = Function()(total, lanes[lane]);
    } else {
      for (size_t lane = 0; lane < count; ++lane)
        running[lane] = total = Function()(total, lanes[lane]);
    }
    return total;
  }
};

/// The maximum of reals is that of integers in the same order, with every NaN on top.
struct FoldRealMaximum {
  /// Its own inverse.
  static Bits ordered(Bits bits) { return bits ^ (to_bits(as_i32(bits) >> 31) >> 1); }
  static int32_t rank(Bits bits) { return as_i32(ordered(is_nan(bits) ? kCanonicalNan : bits)); }

  template <int kWords>
  static Bits run(Bits total, const Bits* lanes, Bits* running, size_t count) {
    int32_t most = rank(total);
    if (running == nullptr) {
      for (size_t lane = 0; lane < count; ++lane) most = std::max(most, rank(lanes[lane]));
    } else {
      for (size_t lane = 0; lane < count; ++lane) {
        most = std::max(most, rank(lanes[lane]));
        running[lane] = ordered(most);
      }
    }
    return ordered(most);
  }
};

struct Ramp {
  template <int kWords>
  static void run(Bits* out, Bits first, Bits stride, size_t count) {
    for (size_t at = 0; at < count; at += kGroup, first += kGroup * stride) {
#pragma omp simd
      for (int lane = 0; lane < kGroup; ++lane) out[at + lane] = first + lane * stride;
    }
  }
};

struct IsRamp {
  template <int kWords>
  static bool run(const Bits* lanes, Bits step, size_t count) {
    if (lanes[count - 1] != Bits(lanes[0] + (count - 1) * step)) return false;
    Bits differences = 0;
#pragma omp simd reduction(| : differences)
    for (size_t lane = 1; lane < count; ++lane) differences |= lanes[lane] - lanes[lane - 1] - step;
    return differences == 0;
  }
};

struct HasNan {
  template <int kWords>
  static bool run(const Bits* elements, size_t count) {
    Bits found = 0;
#pragma omp simd reduction(| : found)
    for (size_t at = 0; at < count; ++at) found |= to_bits(is_nan(elements[at]));
    return found != 0;
  }
};

struct AddScaled {
  template <int kWords>
  static void run(Bits* out, const Bits* lanes, Bits scale, size_t count) {
    for (size_t at = 0; at < count; at += kGroup) {
#pragma omp simd
      for (int lane = 0; lane < kGroup; ++lane) out[at + lane] += lanes[at + lane] * scale;
    }
  }
};

struct LoadStrided {
  template <int kWords>
  static void run(Bits* __restrict out, const Bits* first, ptrdiff_t stride, size_t count) {
    if (stride == 1) {
      std::memcpy(out, first, count * sizeof(Bits));
    } else if (stride == 0) {
      std::fill_n(out, count, Bits{*first});
    } else if (stride == 2) {
      for (size_t lane = 0; lane < count; ++lane) out[lane] = first[2 * lane];
    } else {
#pragma GCC unroll 4
      for (ptrdiff_t lane = 0; lane < ptrdiff_t(count); ++lane) out[lane] = first[lane * stride];
    }
  }
};

struct StoreStrided {
  template <int kWords>
  static void run(Bits* __restrict first, ptrdiff_t stride, const Bits* lanes, size_t count) {
    if (stride == 1) {
      std::memcpy(first, lanes, count * sizeof(Bits));
    } else {
      for (ptrdiff_t lane = 0; lane < ptrdiff_t(count); ++lane) first[lane * stride] = lanes[lane];
    }
  }
};

/// Whether a group of indices goes up by `step`. Clamped, wrapped and divided counters nearly
/// always do, by 1 or by 0.
bool is_regular(const Bits* index, Bits step) {
  Bits differences = 0;
#pragma omp simd reduction(| : differences)
  for (int lane = 0; lane < kGroup; ++lane) differences |= (index[lane] - lane * step) ^ index[0];
  return differences == 0;
}

struct Gather {
  template <int kWords>
  static void run(Bits* out, const Bits* array, Bits first, const Bits* index, size_t count) {
    for (size_t at = 0; at < count; at += kGroup) {
      const size_t end = std::min(at + kGroup, count);
      const Bits* const start = array + (first + index[at]);
      const Bits step = index[at + 1] - index[at];
      if (end - at < kGroup || step > 1 || !is_regular(index + at, step)) {
        for (size_t lane = at; lane < end; ++lane) out[lane] = array[first + index[lane]];
      } else if (step == 1) {
        std::memcpy(out + at, start, kGroupBytes);
      } else {
        std::fill_n(out + at, kGroup, Bits{*start});
      }
    }
  }
};

struct Scatter {
  template <int kWords>
  static void run(Bits* array, Bits first, const Bits* index, const Bits* lanes, size_t count) {
    for (size_t at = 0; at < count; at += kGroup) {
      const size_t end = std::min(at + kGroup, count);
      if (end - at == kGroup && is_regular(index + at, 1)) {
        std::memcpy(array + (first + index[at]), lanes + at, kGroupBytes);
      } else {
        for (size_t lane = at; lane < end; ++lane) array[first + index[lane]] = lanes[lane];
      }
    }
  }
};

}  // namespace

bool has_nan(Isa isa, std::span<const Bits> elements) {
  return Clones<HasNan>::choose(isa)(elements.data(), elements.size());
}

MapKernel map_kernel(Isa isa, Op op, DType from, DType to) {
  return with_arithmetic(op, from, to, [&]<class F>(F) { return Clones<Map<F>>::choose(isa); });
}

MapKernel violation_kernel(Isa isa, Op op, DType from) {
  return with_violation(op, from, [&]<class F>(F) { return Clones<Map<F>>::choose(isa); });
}

FoldKernel fold_kernel(Isa isa, Op op, DType dtype) {
  if (op == Op::Max && dtype == DType::F32) return Clones<FoldRealMaximum>::choose(isa);
  return with_arithmetic(op, dtype, dtype, [&]<class F>(F) -> FoldKernel {
    if constexpr (Map<F>::kArity == 2) return Clones<Fold<F>>::choose(isa);
    return nullptr;
  });
}

SharedKernels::SharedKernels(Isa isa)
    : ramp(Clones<Ramp>::choose(isa)),
      add_scaled(Clones<AddScaled>::choose(isa)),
      is_ramp(Clones<IsRamp>::choose(isa)),
      load(Clones<LoadStrided>::choose(isa)),
      store(Clones<StoreStrided>::choose(isa)),
      gather(Clones<Gather>::choose(isa)),
      scatter(Clones<Scatter>::choose(isa)),
      any(fold_kernel(isa, Op::Add, DType::Bool)),
      chain(chain_kernel(isa)) {}

}  // namespace uir::eval
