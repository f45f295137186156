#include "ir/arithmetic.hpp"

#include <concepts>

namespace uir {

std::optional<Bits> compute(Op op, DType from, DType to, std::span<const Bits> operands) {
  if (fails(op, operands.front(), operands.back())) return std::nullopt;
  return with_arithmetic(op, from, to, [&]<class F>(F function) -> Bits {
    if constexpr (std::invocable<F, Bits>) {
      return function(operands[0]);
    } else if constexpr (std::invocable<F, Bits, Bits>) {
      return function(operands[0], operands[1]);
    } else {
      return function(operands[0], operands[1], operands[2]);
    }
  });
}

}  // namespace uir
