#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace uir {

/// We could not decide: bad usage, a missing tool, a limit of ours. It becomes the verdict `error`,
/// as does any other exception that escapes, and never counts against a student.
class Undecided : public std::runtime_error {
 public:
  template <class... Args>
  explicit Undecided(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace uir
