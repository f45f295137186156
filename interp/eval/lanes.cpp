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

// The compiler vectorizes this only where the order cannot show, which is for integers.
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

struct Ramp {
  template <int kWords>
  static void run(Bits* out, Bits first, Bits stride, size_t count) {
    for (size_t at = 0; at < count; at += kGroup, first += kGroup * stride) {
#pragma omp simd
      for (int lane = 0; lane < kGroup; ++lane) out[at + lane] = first + lane * stride;
    }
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

bool has_nan(std::span<const Bits> elements) {
  Bits found = 0;
  for (const Bits bits : elements) found |= to_bits(is_nan(bits));
  return found != 0;
}

MapKernel map_kernel(Isa isa, Op op, DType from, DType to) {
  return with_arithmetic(op, from, to, [&]<class F>(F) { return Clones<Map<F>>::choose(isa); });
}

MapKernel violation_kernel(Isa isa, Op op, DType from) {
  return with_violation(op, from, [&]<class F>(F) { return Clones<Map<F>>::choose(isa); });
}

FoldKernel fold_kernel(Isa isa, Op op, DType dtype) {
  return with_arithmetic(op, dtype, dtype, [&]<class F>(F) -> FoldKernel {
    if constexpr (Map<F>::kArity == 2) return Clones<Fold<F>>::choose(isa);
    return nullptr;
  });
}

SharedKernels::SharedKernels(Isa isa)
    : ramp(Clones<Ramp>::choose(isa)),
      add_scaled(Clones<AddScaled>::choose(isa)),
      load(Clones<LoadStrided>::choose(isa)),
      store(Clones<StoreStrided>::choose(isa)),
      gather(Clones<Gather>::choose(isa)),
      scatter(Clones<Scatter>::choose(isa)),
      any(fold_kernel(isa, Op::Add, DType::Bool)),
      chain(chain_kernel(isa)) {}

}  // namespace uir::eval
