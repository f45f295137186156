#include "base/nearest_word.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <utility>

namespace uir {

void NearestWord::consider(std::string_view candidate) {
  constexpr size_t kLongest = 40;
  if (typed_.size() > kLongest || candidate.size() > kLongest) return;
  // Levenshtein distance, ignoring case, a row at a time.
  std::array<size_t, kLongest + 1> row{};
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char wanted : candidate) {
    size_t diagonal = row[0]++;
    for (size_t at = 0; at < typed_.size(); ++at) {
      const bool same =
          std::tolower(static_cast<unsigned char>(typed_[at])) == std::tolower(wanted);
      const size_t best = std::min({diagonal + (same ? 0 : 1), row[at] + 1, row[at + 1] + 1});
      diagonal = std::exchange(row[at + 1], best);
    }
  }
  if (row[typed_.size()] < distance_) {
    distance_ = row[typed_.size()];
    word_ = candidate;
  }
}

}  // namespace uir
