#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace uir::test {

/// A program's text as it is written, with the dice that decide it.
class Script {
 public:
  explicit Script(uint32_t seed) : random_(seed) {}

  /// Adds a statement, and gives its name.
  template <class... Args>
  std::string add(fmt::format_string<Args...> format, Args&&... args) {
    std::string name = fmt::format("%v{}", count_++);
    text_ += fmt::format("{} = {}\n", name, fmt::format(format, std::forward<Args>(args)...));
    return name;
  }

  int64_t below(int64_t bound) { return random_() % bound; }
  bool one_in(int64_t times) { return below(times) == 0; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t k = items.size(); k > 1; --k) std::swap(items[k - 1], items[below(k)]);
  }

  const std::string& text() const { return text_; }

 private:
  std::mt19937 random_;
  std::string text_;
  int count_ = 0;
};

}  // namespace uir::test
