#include <cstring>

#include "eval/lanes.hpp"

namespace uir::eval {
namespace {

/// A few vectors' worth of lanes goes through the whole chain in machine registers.
template <int kWords, int kVectors>
class Stretch {
 public:
  Stretch(const Operand& first, size_t at) : at_(at) {
    join<Unsigned>(first, [](auto& result, const auto& other) { result = other; });
  }

  void apply(Link link, const Operand& operand) {
    const auto add = [](auto& result, const auto& other) { result += other; };
    const auto multiply = [](auto& result, const auto& other) { result *= other; };
    const auto maximum = [](auto& result, const auto& other) {
      result = result > other ? result : other;
    };
    const auto invert = [](auto& result, const auto&) { result = 1.0F / result; };
    switch (link) {
      case Link::AddReal: return join<Real>(operand, add);
      case Link::MulReal: return join<Real>(operand, multiply);
      case Link::Add: return join<Unsigned>(operand, add);
      case Link::Mul: return join<Unsigned>(operand, multiply);
      case Link::Max: return join<Signed>(operand, maximum);
      case Link::Recip: return join<Real>({}, invert);
    }
  }

  void write(Bits* out) const {
#pragma GCC unroll 16
    for (int k = 0; k < kVectors; ++k) {
      const Unsigned result = results_[k];
      std::memcpy(out + at_ + k * kWords, &result, sizeof result);
    }
  }

 private:
  using Real [[gnu::vector_size(kWords * sizeof(Bits))]] = float;
  using Signed [[gnu::vector_size(kWords * sizeof(Bits))]] = int32_t;
  using Unsigned [[gnu::vector_size(kWords * sizeof(Bits))]] = Bits;

  template <class Vector, class Update>
  void join(const Operand& operand, Update update) {
    const auto for_each = [&](auto fetch) {
#pragma GCC unroll 16
      for (int k = 0; k < kVectors; ++k) {
        Unsigned other;
        fetch(other, k);
        auto result = reinterpret_cast<Vector>(results_[k]);
        update(result, reinterpret_cast<Vector>(other));
        results_[k] = reinterpret_cast<Unsigned>(result);
      }
    };
    if (operand.varies) {
      const Bits* words = operand.words + at_;
      // Unless it is opaque, GCC keeps each vector's offset on the stack.
      asm("" : "+r"(words));
      for_each([&](auto& other, int k) { std::memcpy(&other, words + k * kWords, sizeof other); });
    } else if (operand.words != nullptr) {
      // GCC 12 would build `Unsigned{} + word` a lane at a time.
      const Bits word = *operand.words;
      Bits spread[kWords];
#pragma omp simd
      for (int lane = 0; lane < kWords; ++lane) spread[lane] = word;
      for_each([&](auto& other, int) { std::memcpy(&other, spread, sizeof other); });
    } else {
      for_each([&](auto& other, int k) { other = results_[k]; });
    }
  }

  size_t at_;
  Unsigned results_[kVectors] = {};
};

struct Chain {
  /// Running into the slack is faster than going through the links again for a vector or two.
  static constexpr int kShortest = kSlack / kGroup;

  template <int kWords, int kVectors>
  [[gnu::flatten]] static void stretches(Bits* out, std::span<const Link> links,
                                         const Operand* operands, size_t at, size_t count) {
    for (; at + (kVectors - kShortest) * kWords < count; at += kVectors * kWords) {
      Stretch<kWords, kVectors> stretch(operands[0], at);
      for (size_t k = 0; k < links.size(); ++k) stretch.apply(links[k], operands[k + 1]);
      stretch.write(out);
    }
    if constexpr (kVectors > kShortest)
      stretches<kWords, kVectors / 2>(out, links, operands, at, count);
  }

  /// Half of the machine's registers hold results: AVX-512 has 32, and the others at least 16.
  template <int kWords>
  [[gnu::flatten]] static void run(Bits* out, std::span<const Link> links, const Operand* operands,
                                   size_t count) {
    stretches<kWords, kWords == 16 ? 16 : 8>(out, links, operands, 0, count);
  }
};

}  // namespace

std::optional<Link> link_for(Op op, DType dtype) {
  const bool real = dtype == DType::F32;
  if (!real && dtype != DType::I32) return std::nullopt;
  if (op == Op::Add) return real ? Link::AddReal : Link::Add;
  if (op == Op::Mul) return real ? Link::MulReal : Link::Mul;
  if (op == Op::Max && !real) return Link::Max;
  if (op == Op::Recip) return Link::Recip;
  return std::nullopt;
}

ChainKernel chain_kernel(Isa isa) { return Clones<Chain>::choose(isa); }

}  // namespace uir::eval
