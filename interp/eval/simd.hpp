#pragma once

/// Run-time choice of an instruction set. A kernel is a class with
///
///     template <int kWords> static Result run(Args...);
///
/// where kWords is how many words a vector register holds. It is compiled once for each set.
namespace uir::eval {

enum class Isa { Baseline, Avx2, Avx512 };

/// The best that this processor has with vectors of at most `bits`.
inline Isa best_isa([[maybe_unused]] unsigned bits) {
#if defined(__x86_64__)
  if (bits >= 512 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    return Isa::Avx512;
  }
  if (bits >= 256 && __builtin_cpu_supports("avx2")) return Isa::Avx2;
#endif
  return Isa::Baseline;
}

template <class Kernel, class Signature = decltype(Kernel::template run<4>)>
struct Clones;

template <class Kernel, class Result, class... Args>
struct Clones<Kernel, Result(Args...)> {
  static auto choose([[maybe_unused]] Isa isa) -> Result (*)(Args...) {
#if defined(__x86_64__)
    if (isa == Isa::Avx512) return avx512;
    if (isa == Isa::Avx2) return avx2;
#endif
    return baseline;
  }

 private:
  [[gnu::flatten]] static Result baseline(Args... args) { return Kernel::template run<4>(args...); }
#if defined(__x86_64__)
  [[gnu::flatten, gnu::target("avx2")]] static Result avx2(Args... args) {
    return Kernel::template run<8>(args...);
  }
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw")]] static Result avx512(
      Args... args) {
    return Kernel::template run<16>(args...);
  }
#endif
};

}  // namespace uir::eval
