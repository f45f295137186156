#pragma once

#include "faulty/bug.hpp"

namespace uir::faulty {

struct Request {
  std::string subcommand;  ///< Empty for the official dialect's `./compile FILE`.
  std::string file;
  Dialect dialect = Dialect::Draft;
  std::optional<int> week;
};

/// What our compiler answers if it makes this mistake. Throws Undecided.
Answer compile(const Request& request, const Mistake& mistake);

}  // namespace uir::faulty
