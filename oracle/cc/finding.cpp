#include "cc/finding.hpp"

#include <array>

namespace uir::cc {

std::string_view name_of(Check check) {
  constexpr std::array kNames{"loops",   "recursion", "calls",         "compile",
                              "execute", "bounds",    "uninitialized", "hoisting"};
  return kNames.at(static_cast<size_t>(check));
}

}  // namespace uir::cc
