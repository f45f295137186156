#pragma once

#include <string_view>

namespace uir {

/// Finds what a misspelled word was meant to be. The candidates must outlive it.
class NearestWord {
 public:
  explicit NearestWord(std::string_view typed) : typed_(typed), distance_(typed.size() / 3 + 1) {}

  void consider(std::string_view candidate);

  /// Empty if none was close.
  std::string_view word() const { return word_; }

 private:
  std::string_view typed_;
  std::string_view word_;
  size_t distance_;
};

}  // namespace uir
