#pragma once

#include <initializer_list>
#include <iterator>

#include "grade/samples.hpp"

namespace uir::fuzz {

/// Seeded choices. C++ leaves open the order of a call's arguments, so no two arguments of one call
/// may both roll, except within braces.
class Dice : public Sampler {
 public:
  using Sampler::Sampler;

  bool percent(int chance) { return between(0, 99) < chance; }

  template <class Items>
  auto& among(Items& items) {
    return *std::next(std::begin(items), below(std::size(items)));
  }

  template <class T>
  T one_of(std::initializer_list<T> items) {
    return among(items);
  }
};

}  // namespace uir::fuzz
