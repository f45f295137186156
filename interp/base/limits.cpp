#include "base/limits.hpp"

#include <algorithm>

namespace uir {

void Limits::exceed(Member limit) const {
  const auto& entry = *std::ranges::find(kLimitOptions, limit, &LimitOption::limit);
  throw LimitExceeded("past the limit of {} {} (raise it with {})", this->*limit, entry.counts,
                      entry.option);
}

}  // namespace uir
