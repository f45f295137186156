#include "emit/names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace uir::emit {
namespace {

/// The keywords of C and C++, and the lowercase names that our own text or a header may define.
constexpr std::string_view kReservedWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await "
    "co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum explicit export extern false float "
    "for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator "
    "or or_eq private protected public register reinterpret_cast requires restrict return short "
    "signed sizeof static static_assert static_cast struct switch template this thread_local throw "
    "true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void "
    "volatile while xor xor_eq "
    "errno kernel linux main math_errhandling memset stderr stdin stdout unix "
    "blockDim blockIdx gridDim nvcuda threadIdx warpSize wmma";

bool is_reserved_word(std::string_view name) {
  static const auto words = [] {
    std::unordered_set<std::string_view> set;
    for (size_t at = 0; at < kReservedWords.size();) {
      const std::string_view word = kReservedWords.substr(at, kReservedWords.find(' ', at) - at);
      set.insert(word);
      at += word.size() + 1;
    }
    return set;
  }();
  return words.contains(name);
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_in_identifier(char c) {
  return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || c == '_';
}

/// `NAN`, `INT32_MAX` and `M_PIf`, but not `A`, `W1` or `At`.
bool looks_like_macro(std::string_view name) {
  return is_upper(name.front()) && (name.find('_') != std::string_view::npos ||
                                    (name.size() > 2 && std::ranges::none_of(name, is_lower)));
}

std::string escaped(std::string name) {
  const bool claimed = is_reserved_word(name) || looks_like_macro(name) || name.ends_with("_t") ||
                       name.starts_with("uir_") || name.starts_with("cuda") ||
                       name.starts_with("atomic");
  if (claimed) name += '_';
  return name;
}

std::string stem_of(std::string_view wanted) {
  constexpr size_t kLongest = 40;
  wanted = wanted.substr(
      0, std::min<size_t>(kLongest,
                          std::ranges::find_if_not(wanted, is_in_identifier) - wanted.begin()));
  const bool starts_well =
      !wanted.empty() && (is_upper(wanted.front()) || is_lower(wanted.front()));
  return (starts_well ? "" : "v") + std::string(wanted);
}

}  // namespace

std::string Names::local(std::string_view wanted) {
  std::string stem = stem_of(wanted);
  size_t& count = counts_[stem];
  for (;;) {
    std::string name = escaped(++count == 1 ? stem : fmt::format("{}_{}", stem, count));
    const bool is_free = taken_.insert(name).second;
    // A name that is passed over is recorded too, so that the count can be undone.
    locals_.push_back({is_free ? name : "", stem});
    if (is_free) return name;
  }
}

std::string Names::global(std::string_view wanted) {
  const size_t before = locals_.size();
  std::string name = local(wanted);
  locals_.resize(before);
  return name;
}

void Names::close_scope() {
  for (; locals_.size() > marks_.back(); locals_.pop_back()) {
    taken_.erase(locals_.back().name);
    --counts_[locals_.back().stem];
  }
  marks_.pop_back();
}

}  // namespace uir::emit
