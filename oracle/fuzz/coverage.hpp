#pragma once

#include <map>
#include <set>
#include <string>

#include "suite/test.hpp"

namespace uir::fuzz {

/// The ops of the statements that parse. A range with an axis is also `axis=NAME`.
std::set<std::string> ops_in(const Test& test);

/// How many tests had each thing.
struct Coverage {
  using Counts = std::map<std::string, size_t>;

  size_t tests = 0;
  Counts kinds;
  Counts ops;    ///< In valid programs.
  Counts rules;  ///< The one that each of the others breaks.

  void add(const Test& test);
};

}  // namespace uir::fuzz
